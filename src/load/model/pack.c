// Orders and quantises the batches, and adds them to the show with their draws.
#include <cglm/cglm.h>
#include <string.h>

#include "load/model/bake.h"
#include "load/model/deform.h"
#include "load/model/piece.h"
#include "load/model/tune.h"

enum {
    ORDERED_CORNERS = 3 * 256,  // below which the order of triangles does not matter for speed
    QUANTIZED_VERTICES = 20000, // from which 16-bit positions save enough
    STEPS_IN_AN_EDGE = 32,      // of 16-bit positions, at least, in a batch's average edge
    HEAVY_CORNERS = 3 * 50000,  // from which a model gets a coarse version
};

#define COARSE_SHARE 0.25
#define COARSE_ERROR 3.0F // pixels

struct packer {
    struct bake *bake;
    bool heavy, quantized;
    struct box grid; // one for all, so that batches that meet still meet
    float grid_size;
    uint32_t first_draw;
};

// What the draws of one batch share.
struct style {
    uint32_t material, sides;
    enum show_type types[SHOW_SLOTS];
    bool ordered;
    mat4 unpack; // from the position attribute to the batch's own space
    float pixel; // in the units of that attribute; 0 for no coarse version
    vec3 center;
};

static bool is_within_unit(const struct mesh *mesh, enum show_slot slot)
{
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->components[slot]; i++)
        if (!(mesh->attributes[slot][i] >= 0 && mesh->attributes[slot][i] <= 1))
            return false;
    return true;
}

uint64_t pack_cost(const struct mesh *mesh)
{
    // Normals are counted even where they are yet to be made.
    static const uint32_t sizes[SHOW_SLOTS] = {
        [SHOW_COLOR] = 16, [SHOW_TANGENT] = 4, [SHOW_JOINTS] = 4, [SHOW_WEIGHTS] = 8};
    uint64_t size = 12 + (mesh->morph_count ? 12U : 8U) + 4 * mesh->components[SHOW_UV];
    for (int slot = 0; slot < SHOW_SLOTS; slot++)
        size += mesh->attributes[slot] ? sizes[slot] : 0;
    size -= mesh->attributes[SHOW_COLOR] && is_within_unit(mesh, SHOW_COLOR) ? 8 : 0;
    size -= is_within_unit(mesh, SHOW_UV) ? 2 * mesh->components[SHOW_UV] : 0;
    // Coarse indices, or a wireframe's, come on top. Pieces repeat the vertices that they share.
    return size * mesh->vertex_count * 33 / 32 + 3ULL * mesh->index_count;
}

static bool is_fixed(const struct bake_batch *batch)
{
    return batch->uses.count == 1 && batch->uses.items->node == SHOW_NONE &&
           !deform_applies(&batch->mesh);
}

static double average_edge(const struct mesh *mesh)
{
    vec3 *positions = (vec3 *)mesh->attributes[SHOW_POSITION];
    double sum = 0;
    for (uint32_t i = 0; i < mesh->index_count; i += 3)
        sum += glm_vec3_distance(positions[mesh->indices[i]], positions[mesh->indices[i + 1]]);
    return 3 * sum / mesh->index_count;
}

static void survey(struct packer *packer)
{
    const struct bake *bake = packer->bake;
    uint64_t corners = 0, vertices = 0;
    double finest = INFINITY;
    packer->grid = box_empty();
    for (size_t i = 0; i < bake->batches.count; i++) {
        const struct bake_batch *batch = &bake->batches.items[i];
        if (batch->mesh.primitive != SHOW_TRIANGLES)
            continue;
        corners += (uint64_t)batch->mesh.index_count * batch->uses.count;
        if (!is_fixed(batch))
            continue;
        for (size_t k = 0; k < batch->mesh.vertex_count; k++)
            box_add(&packer->grid, batch->mesh.attributes[SHOW_POSITION] + 3 * k);
        vertices += batch->mesh.vertex_count;
        finest = fmin(finest, average_edge(&batch->mesh));
    }
    vec3 sides;
    glm_vec3_sub(packer->grid.high, packer->grid.low, sides);
    packer->grid_size = glm_vec3_max(sides);
    packer->heavy = corners >= HEAVY_CORNERS;
    packer->quantized = vertices >= QUANTIZED_VERTICES && !bake_has_shader(bake) &&
                        packer->grid_size > 1e-12F &&
                        finest >= STEPS_IN_AN_EDGE * (double)packer->grid_size / UINT16_MAX;
}

// Unsigned, because GLES 2 and 3 disagree on what a signed normalised number stands for.
static void quantize(const struct packer *packer, struct mesh *mesh, struct style *style)
{
    float *positions = mesh->attributes[SHOW_POSITION];
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++)
        positions[i] =
            glm_clamp((positions[i] - packer->grid.low[i % 3]) / packer->grid_size, 0, 1);
    glm_translate_make(style->unpack, (float *)packer->grid.low);
    glm_scale_uni(style->unpack, packer->grid_size);
    style->types[SHOW_POSITION] = SHOW_UNORM16;
    style->pixel /= packer->grid_size;
}

// Eight bits of normal would make a sharp reflection wobble.
static void choose_types(const struct mesh *mesh, const struct show_material *material,
                         enum show_type types[SHOW_SLOTS])
{
    bool matte = material->roughness >= 0.5F && material->clearcoat == 0 &&
                 material->maps[SHOW_MAP_METAL_ROUGH].texture == SHOW_NONE &&
                 mesh->vertex_count >= QUANTIZED_VERTICES;
    types[SHOW_NORMAL] = mesh->morph_count ? SHOW_FLOAT : matte ? SHOW_SNORM8 : SHOW_SNORM16;
    types[SHOW_COLOR] = is_within_unit(mesh, SHOW_COLOR) ? SHOW_UNORM16 : SHOW_FLOAT;
    types[SHOW_UV] = is_within_unit(mesh, SHOW_UV) ? SHOW_UNORM16 : SHOW_FLOAT;
    types[SHOW_TANGENT] = SHOW_SNORM8;
    types[SHOW_JOINTS] = SHOW_UINT8;
    types[SHOW_WEIGHTS] = SHOW_UNORM16;
}

static enum show_sides choose_sides(const struct packer *packer, struct bake_batch *batch)
{
    const struct bake *bake = packer->bake;
    if (batch->mesh.primitive != SHOW_TRIANGLES)
        return SHOW_SIDES_BOTH;
    if (bake->asset.materials.items[batch->material].one_sided)
        return SHOW_SIDES_FRONT;
    // Turning triangles round would mirror their tangents.
    if (bake_has_shader(bake) || batch->mesh.attributes[SHOW_TANGENT])
        return SHOW_SIDES_BOTH;
    enum show_sides sides = mesh_prove_sides(&batch->mesh);
    bool alone = bake->batches.count == 1 && batch->uses.count == 1 && !packer->heavy;
    return sides == SHOW_SIDES_CONVEX && !alone ? SHOW_SIDES_CLOSED : sides;
}

static float largest_use(const struct bake *bake, const struct bake_batch *batch)
{
    float scale = 0;
    for (size_t i = 0; i < batch->uses.count; i++) {
        struct bake_use *use = &batch->uses.items[i];
        float outer =
            use->node == SHOW_NONE ? 1 : deform_largest_scale(bake->nodes[use->node].world);
        scale = fmaxf(scale, outer * deform_largest_scale(use->matrix));
    }
    return scale;
}

static void prepare(struct packer *packer, struct bake_batch *batch, struct style *style)
{
    struct bake *bake = packer->bake;
    struct mesh *mesh = &batch->mesh;
    *style =
        (struct style){.material = material_write(bake, batch), .unpack = GLM_MAT4_IDENTITY_INIT};
    const struct show_material *material = show_get_material(bake->load->writer, style->material);
    choose_types(mesh, material, style->types);
    if (packer->heavy && !deform_applies(mesh) && !bake->look->vertex_shader.source.size)
        style->pixel = bake->pixel / largest_use(bake, batch);
    if (bake->look->wireframe)
        mesh_make_wireframe(mesh);
    style->sides = choose_sides(packer, batch);
    if (packer->quantized && is_fixed(batch) && mesh->primitive == SHOW_TRIANGLES)
        quantize(packer, mesh, style);

    // What is translucent is drawn in the order that its maker chose.
    style->ordered = mesh->primitive == SHOW_TRIANGLES && mesh->index_count >= ORDERED_CORNERS &&
                     !(material->flags & SHOW_MATERIAL_BLEND) && material->transmission == 0;
    if (style->ordered && mesh->vertex_count > SHOW_MESH_VERTICES)
        tune_order_by_place(mesh);
    struct box box = box_around(mesh->attributes[SHOW_POSITION], mesh->vertex_count);
    box_center(&box, style->center);
}

static struct show_range write_joints(const struct bake *bake, const struct piece *piece,
                                      struct show_range skin)
{
    const struct mesh *mesh = &piece->mesh;
    struct box boxes[SHOW_DRAW_JOINTS];
    for (uint32_t i = 0; i < SHOW_DRAW_JOINTS; i++)
        boxes[i] = box_empty();
    for (size_t k = 0; piece->joint_count && k < 4 * (size_t)mesh->vertex_count; k++)
        if (mesh->attributes[SHOW_WEIGHTS][k] != 0)
            box_add(&boxes[(size_t)mesh->attributes[SHOW_JOINTS][k]],
                    mesh->attributes[SHOW_POSITION] + k / 4 * 3);

    struct show_range range = {show_next_joint(bake->load->writer), piece->joint_count};
    for (uint32_t i = 0; i < piece->joint_count; i++) {
        struct show_joint joint = bake->asset.joints.items[skin.first + piece->joints[i]];
        joint.node = bake->nodes[joint.node].number;
        joint.bounds = box_to_bounds(boxes[i]);
        show_add_joint(bake->load->writer, &joint);
    }
    return range;
}

static void write_piece(const struct bake *bake, const struct bake_batch *batch,
                        struct piece *piece, struct style *style)
{
    struct mesh *mesh = &piece->mesh;
    if (style->ordered) {
        tune_order_for_cache(mesh->indices, mesh->index_count, mesh->vertex_count);
        tune_order_vertices(mesh);
    }
    if (style->ordered && style->pixel > 0 && style->pixel < ASSET_COORDINATE_LIMIT)
        tune_add_coarse(mesh, (struct tune_goal){COARSE_SHARE, COARSE_ERROR * style->pixel,
                                                 style->pixel, false});
    if (bake->look->arrays)
        mesh_make_arrays(mesh);
    struct show_range meshes = mesh_write(mesh, style->types, bake->load->writer);
    struct show_draw draw = {
        .material = style->material,
        .sides = style->sides,
    };
    glm_vec3_copy(style->center, draw.center);
    for (size_t i = 0; i < batch->uses.count; i++) {
        struct bake_use *use = &batch->uses.items[i];
        draw.node = use->node == SHOW_NONE ? SHOW_NONE : bake->nodes[use->node].number;
        draw.joints = write_joints(bake, piece, use->joints);
        draw.weights = use->weights;
        glm_mat4_mul(use->matrix, style->unpack, (vec4 *)draw.matrix);
        for (draw.mesh = meshes.first; draw.mesh < meshes.first + meshes.count; draw.mesh++)
            show_add_draw(bake->load->writer, &draw);
    }
}

static bool pack_batch(struct packer *packer, struct bake_batch *batch)
{
    struct show_writer *writer = packer->bake->load->writer;
    struct style style;
    struct cutter cutter;
    struct piece piece;
    bool fits = true;
    prepare(packer, batch, &style);
    cutter_init(&cutter, &batch->mesh);
    while (fits && cutter_next(&cutter, &piece)) {
        write_piece(packer->bake, batch, &piece, &style);
        mesh_finish(&piece.mesh);
        fits = show_next_draw(writer) - packer->first_draw <= BAKE_DRAW_LIMIT;
    }
    cutter_finish(&cutter);
    return fits || bake_refuse_draws(packer->bake);
}

bool pack_batches(struct bake *bake, struct show_range *draws)
{
    struct packer packer = {.bake = bake, .first_draw = show_next_draw(bake->load->writer)};
    progress_set_step(bake->load->progress, "packing meshes");
    survey(&packer);
    for (size_t i = 0; i < bake->batches.count; i++)
        if (!pack_batch(&packer, &bake->batches.items[i]))
            return false;
    *draws = (struct show_range){packer.first_draw,
                                 show_next_draw(bake->load->writer) - packer.first_draw};
    return true;
}
