// Decides how much of a model's detail to keep.
#include <cglm/cglm.h>
#include <stdlib.h>
#include <sys/param.h>

#include "load/model/bake.h"
#include "load/model/deform.h"
#include "load/model/tune.h"
#include "load/outline.h"

enum {
    PLENTY = 150000,      // triangles that a model may keep whatever the screen
    SMALL_PART = 3 * 200, // corners of a part that is not worth simplifying
    CLOSE_UP_BOOST = 3,   // times as many, where the camera is placed by hand
    ROUNDS = 3,
};

// How far the surface may move: in pixels for no reason but speed, in pixels to leave room for
// textures, and as a share of the model's size to fit in memory at all.
#define UNSEEN_ERROR 0.33F
#define SLIGHT_ERROR 1.5F
#define WORST_ERROR 0.01F

struct detail {
    struct bake *bake;
    float *scales; // for each part, the most that a node enlarges it
    bool *simplified;
    float size;
};

static void measure(struct detail *detail)
{
    const struct asset *asset = &detail->bake->asset;
    struct box *boxes = memory_allocate(asset->parts.count, sizeof *boxes), whole = box_empty();
    for (size_t i = 0; i < asset->parts.count; i++) {
        const struct mesh *mesh = &asset->parts.items[i].mesh;
        boxes[i] = box_around(mesh->attributes[SHOW_POSITION], mesh->vertex_count);
    }
    for (size_t i = 0; i < asset->nodes.count; i++) {
        const struct asset_node *node = &asset->nodes.items[i];
        mat4 matrix;
        glm_mat4_copy(detail->bake->nodes[i].world, matrix);
        if (node->joints.count > 0) {
            struct show_joint *joint = &asset->joints.items[node->joints.first];
            glm_mat4_mul(detail->bake->nodes[joint->node].world, (vec4 *)joint->bind, matrix);
        }
        for (uint32_t k = 0, part = node->parts.first; k < node->parts.count; k++, part++) {
            detail->bake->part_uses[part]++;
            detail->scales[part] = fmaxf(detail->scales[part], deform_largest_scale(matrix));
            deform_box(&boxes[part], matrix, &whole);
        }
    }
    free(boxes);
    detail->size = glm_vec3_distance(whole.low, whole.high);
    detail->bake->pixel = detail->size / (float)bake_span(detail->bake);
}

static double count_drawn(const struct bake *bake, enum show_primitive primitive)
{
    double corners = 0;
    for (size_t i = 0; i < bake->asset.parts.count; i++) {
        const struct mesh *mesh = &bake->asset.parts.items[i].mesh;
        if (mesh->primitive == primitive)
            corners += (double)mesh->index_count * bake->part_uses[i];
    }
    return corners / mesh_corners(primitive);
}

// Every use of a part that deforms takes a copy of it. Normals may be yet to come.
static double count_bytes(const struct bake *bake)
{
    double bytes = 1;
    for (size_t i = 0; i < bake->asset.parts.count; i++) {
        const struct mesh *mesh = &bake->asset.parts.items[i].mesh;
        bytes += (double)pack_cost(mesh) * (deform_applies(mesh) ? bake->part_uses[i] : 1);
    }
    return bytes;
}

// A flat region needs its vertices if something will bend it, so those parts go only by force.
static void reduce(struct detail *detail, enum show_primitive primitive, double share, float error,
                   bool by_force)
{
    struct bake *bake = detail->bake;
    if (!(share < 1) || !(error > 0) || !isfinite(error))
        return;
    progress_set_step(bake->load->progress, "simplifying");
    for (size_t i = 0; i < bake->asset.parts.count; i++) {
        struct mesh *mesh = &bake->asset.parts.items[i].mesh;
        bool bends = deform_applies(mesh) || bake->look->vertex_shader.source.size;
        float scale = detail->scales[i];
        if (mesh->primitive != primitive || mesh->index_count < SMALL_PART ||
            (bends && !by_force) || !(bake->pixel < 1e12F * scale))
            continue;
        struct tune_goal goal = {share, error / scale, bake->pixel / scale, false};
        uint32_t before = mesh->index_count;
        detail->simplified[i] |= tune_simplify(mesh, goal);
        goal.share = share * before / mesh->index_count;
        goal.roughly = true;
        if (by_force && goal.share < 0.9)
            detail->simplified[i] |= tune_simplify(mesh, goal);
    }
}

static double room_beside_maps(const struct bake *bake, uint64_t room_for_maps)
{
    uint64_t maps = maps_cost(bake, room_for_maps);
    return maps < bake->budget ? (double)(bake->budget - maps) : 0;
}

static void fit_screen(struct detail *detail)
{
    struct bake *bake = detail->bake;
    double boost = bake->look->close_up ? CLOSE_UP_BOOST : 1;
    reduce(detail, SHOW_TRIANGLES, boost * PLENTY / count_drawn(bake, SHOW_TRIANGLES),
           UNSEEN_ERROR * bake->pixel, false);

    // Half of the triangles face away, and the model covers about half of a square.
    double pixels = boost * bake_short_side(bake) * bake_short_side(bake);
    double triangles = count_drawn(bake, SHOW_TRIANGLES);
    double affordable =
        triangles * room_beside_maps(bake, bake->budget / 5 * 4) / count_bytes(bake);
    double wanted = MAX(MIN(pixels / 2, affordable), boost * PLENTY);
    reduce(detail, SHOW_TRIANGLES, wanted / triangles, SLIGHT_ERROR * bake->pixel, false);
    reduce(detail, SHOW_POINTS, MAX(pixels, 3 * PLENTY) / count_drawn(bake, SHOW_POINTS),
           bake->pixel, false);
}

static void fit_memory(struct detail *detail)
{
    struct bake *bake = detail->bake;
    double room = room_beside_maps(bake, bake->budget / 4);
    for (int round = 0; round < ROUNDS && room > 0 && count_bytes(bake) > room; round++) {
        double before = count_bytes(bake), share = 0.9 * room / before;
        reduce(detail, SHOW_TRIANGLES, share, WORST_ERROR * detail->size / ROUNDS, true);
        reduce(detail, SHOW_POINTS, share, bake->pixel, true);
        if (count_bytes(bake) > 0.95 * before)
            break;
    }
}

// A heavy mesh whose faces each have their own normal is all seams, and could not be simplified.
static void weld_part(const struct bake *bake, struct asset_part *part, bool heavy)
{
    struct mesh *mesh = &part->mesh;
    material_trim(bake, part);
    tune_weld(mesh);
    if (heavy && mesh->primitive == SHOW_TRIANGLES && mesh->attributes[SHOW_NORMAL] &&
        mesh->index_count > 3 * PLENTY / 10 && mesh->vertex_count > mesh->index_count / 10 * 9 &&
        !deform_applies(mesh)) {
        mesh_drop(mesh, SHOW_NORMAL);
        mesh_drop(mesh, SHOW_TANGENT);
        tune_weld(mesh);
    }
}

void detail_fit(struct bake *bake)
{
    size_t count = bake->asset.parts.count;
    struct detail detail = {
        .bake = bake,
        .scales = memory_allocate(count, sizeof *detail.scales),
        .simplified = memory_allocate(count, sizeof *detail.simplified),
    };
    bake->part_uses = memory_allocate(count, sizeof *bake->part_uses);
    progress_set_step(bake->load->progress, "welding");
    uint64_t corners = 0;
    for (size_t i = 0; i < count; i++)
        corners += bake->asset.parts.items[i].mesh.index_count;
    for (size_t i = 0; i < count; i++)
        weld_part(bake, &bake->asset.parts.items[i], corners / 3 > PLENTY);

    measure(&detail);
    fit_screen(&detail);
    fit_memory(&detail);
    progress_set_step(bake->load->progress, "making normals");
    for (size_t i = 0; i < count; i++)
        material_shade(bake, &bake->asset.parts.items[i], detail.simplified[i]);
    fit_memory(&detail);
    free(detail.scales);
    free(detail.simplified);
}
