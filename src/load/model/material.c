// Materials, as the config and the meshes that use them change them.
#include <cglm/cglm.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "load/model/bake.h"
#include "load/model/shading.h"
#include "load/outline.h"
#include "load/picture/scaler.h"

enum {
    FINE_EDGES = 50 // of a fine mesh, that fit along the diagonal of its box
};

// A warm stone, in sRGB, that is light enough to stand out and dark enough to keep its highlights.
static const float default_color[3] = {0.86F, 0.84F, 0.80F};

// Vertex colours may lie outside 0 to 1, and must cross zero where they did.
static float convert(float value, bool to_linear)
{
    float size = fminf(fabsf(value), 100);
    return copysignf(to_linear ? srgb_to_light(size) : srgb_from_light(size), value);
}

static void apply_color(struct show_material *show, const float color[4])
{
    for (int k = 0; k < 3; k++)
        show->color[k] *= show->flags & SHOW_MATERIAL_LINEAR ? srgb_to_light(color[k]) : color[k];
    if (color[3] >= 1)
        return;
    bool used_alpha = show->flags & (SHOW_MATERIAL_BLEND | SHOW_MATERIAL_MASK);
    show->color[3] = color[3] * (used_alpha ? show->color[3] : 1);
    show->alpha_cutoff *= color[3];
    show->flags |= SHOW_MATERIAL_BLEND;
}

static bool has_uvs(const struct asset *asset)
{
    for (size_t i = 0; i < asset->parts.count; i++)
        if (asset->parts.items[i].mesh.attributes[SHOW_UV])
            return true;
    return false;
}

bool materials_apply_look(struct bake *bake, const char *from)
{
    const struct model_look *look = bake->look;
    struct asset *asset = &bake->asset;
    if (look->texture && !has_uvs(asset))
        return error_set(bake->error, "%s has no texture coordinates (uv) to place %s by",
                         bake->name, look->texture);
    uint32_t image = look->texture ? asset_add_image_file(asset, from, look->texture) : SHOW_NONE;
    if (look->texture)
        asset->images.items[image].required = true;

    for (size_t i = 0; i < asset->materials.count; i++) {
        struct asset_material *material = &asset->materials.items[i];
        struct show_material *show = &material->show;
        if (look->texture)
            show->maps[SHOW_MAP_COLOR].texture = image;
        if (look->color) {
            apply_color(show, look->color);
            material->unset = false;
        }
        if (!look->lighting)
            show->flags &= ~(uint32_t)SHOW_MATERIAL_LIT;
        for (int role = SHOW_MAP_COLOR + 1; role < SHOW_MAPS; role++)
            if (!(show->flags & SHOW_MATERIAL_LIT))
                show->maps[role].texture = SHOW_NONE;
        show->vertex_shader = look->vertex_shader;
        show->fragment_shader = look->fragment_shader;
    }
    return true;
}

static bool has_map(const struct show_material *show)
{
    for (int role = 0; role < SHOW_MAPS; role++)
        if (show->maps[role].texture != SHOW_NONE)
            return true;
    return false;
}

static bool is_lit(const struct show_material *show, const struct mesh *mesh)
{
    return (show->flags & SHOW_MATERIAL_LIT) && mesh->attributes[SHOW_NORMAL];
}

// Without light, a colour is shown as it was written, unless glTF says that it is linear.
static bool is_linear(const struct bake *bake, const struct show_material *show,
                      const struct mesh *mesh)
{
    return is_lit(show, mesh) || (bake->look->lighting && (show->flags & SHOW_MATERIAL_LINEAR));
}

static bool is_white(const struct mesh *mesh)
{
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->components[SHOW_COLOR]; i++)
        if (mesh->attributes[SHOW_COLOR][i] != 1)
            return false;
    return true;
}

void material_trim(const struct bake *bake, struct asset_part *part)
{
    const struct asset_material *material = &bake->asset.materials.items[part->material];
    const struct show_material *show = &material->show;
    struct mesh *mesh = &part->mesh;
    if (show->maps[SHOW_MAP_NORMAL].texture == SHOW_NONE || !mesh->attributes[SHOW_UV])
        mesh_drop(mesh, SHOW_TANGENT);
    if (bake_has_shader(bake))
        return;
    if (!has_map(show))
        mesh_drop(mesh, SHOW_UV);
    if (!(show->flags & SHOW_MATERIAL_LIT))
        mesh_drop(mesh, SHOW_NORMAL);
    bool mapped = show->maps[SHOW_MAP_COLOR].texture != SHOW_NONE && mesh->attributes[SHOW_UV];
    if ((mapped && material->colors_are_spare) || (!material->unset && is_white(mesh)))
        mesh_drop(mesh, SHOW_COLOR);
}

void material_shade(const struct bake *bake, struct asset_part *part, bool simplified)
{
    const struct asset_material *material = &bake->asset.materials.items[part->material];
    const struct show_material *show = &material->show;
    struct mesh *mesh = &part->mesh;
    // Faces too small to see looked smooth, and those that replace them must too.
    if ((show->flags & SHOW_MATERIAL_LIT) || bake_has_shader(bake))
        shading_make_normals(mesh, material->flat && !simplified);
    if (show->maps[SHOW_MAP_NORMAL].texture != SHOW_NONE)
        shading_make_tangents(mesh, &show->maps[SHOW_MAP_NORMAL]);

    bool linear = is_linear(bake, show, mesh);
    if (linear == !!(show->flags & SHOW_MATERIAL_LINEAR))
        return;
    size_t width = mesh->components[SHOW_COLOR];
    for (size_t i = 0; i < mesh->vertex_count * width; i++)
        if (i % width < 3)
            mesh->attributes[SHOW_COLOR][i] = convert(mesh->attributes[SHOW_COLOR][i], linear);
}

// The points of a cloud should just about close up into a surface. Among faces they are marks.
static float choose_point_size(const struct bake *bake)
{
    double points = 0;
    for (size_t i = 0; i < bake->batches.count; i++) {
        const struct bake_batch *batch = &bake->batches.items[i];
        if (batch->mesh.primitive != SHOW_POINTS)
            return 1;
        points += (double)batch->mesh.index_count * (double)batch->uses.count;
    }
    double side = bake_short_side(bake);
    return (float)fmax(fmin(2 * side / sqrt(points), side / 120), 1.5);
}

// Whether nearly all of the surface is in triangles that are short beside the whole.
static bool is_fine(const struct mesh *mesh)
{
    if (mesh->primitive != SHOW_TRIANGLES || mesh->morph_count > 0)
        return false;
    vec3 *points = (vec3 *)mesh->attributes[SHOW_POSITION];
    struct box box = box_around(mesh->attributes[SHOW_POSITION], mesh->vertex_count);
    float short_edge = glm_vec3_distance(box.low, box.high) / FINE_EDGES;
    double areas[2] = {0};
    for (const uint32_t *corners = mesh->indices; corners < mesh->indices + mesh->index_count;
         corners += 3) {
        vec3 edges[3], across;
        bool small = true;
        for (int k = 0; k < 3; k++) {
            glm_vec3_sub(points[corners[(k + 1) % 3]], points[corners[k]], edges[k]);
            small &= glm_vec3_norm2(edges[k]) <= short_edge * short_edge;
        }
        glm_vec3_cross(edges[0], edges[1], across);
        areas[small] += glm_vec3_norm(across);
    }
    return areas[true] > 50 * areas[false];
}

uint32_t material_write(struct bake *bake, const struct bake_batch *batch)
{
    const struct asset_material *material = &bake->asset.materials.items[batch->material];
    const struct mesh *mesh = &batch->mesh;
    struct show_material show = material->show;
    for (int role = 0; role < SHOW_MAPS; role++) {
        struct show_map *map = &show.maps[role];
        if (!mesh->attributes[SHOW_UV] || (role != SHOW_MAP_COLOR && !is_lit(&show, mesh)) ||
            (role == SHOW_MAP_NORMAL && !mesh->attributes[SHOW_TANGENT]))
            map->texture = SHOW_NONE;
        if (map->texture == SHOW_NONE)
            continue;
        const struct bake_texture *texture = &bake->textures.items[map->texture];
        if (role == SHOW_MAP_COLOR && texture->translucent && !(show.flags & SHOW_MATERIAL_BLEND))
            show.flags |= material->flag_for_alpha;
        map->texture = texture->index;
    }
    if (material->unset && !mesh->attributes[SHOW_COLOR] &&
        show.maps[SHOW_MAP_COLOR].texture == SHOW_NONE)
        memcpy(show.color, default_color, sizeof default_color);

    bool linear = is_linear(bake, &show, mesh), lit = is_lit(&show, mesh);
    for (int k = 0; k < 3 && linear != !!(show.flags & SHOW_MATERIAL_LINEAR); k++)
        show.color[k] = convert(show.color[k], linear);
    show.flags &= ~(uint32_t)(SHOW_MATERIAL_LINEAR | SHOW_MATERIAL_LIT);
    show.flags |= (linear ? SHOW_MATERIAL_LINEAR : 0) | (lit ? SHOW_MATERIAL_LIT : 0);
    if (!lit || show.maps[SHOW_MAP_COLOR].texture != SHOW_NONE)
        show.flags &= ~(uint32_t)SHOW_MATERIAL_RELIEF;
    show.flags |= lit && !has_map(&show) && is_fine(mesh) ? SHOW_MATERIAL_FINE : 0;
    show.transmission = lit ? show.transmission : 0;

    show.line_width = bake->look->line_width > 0 ? bake->look->line_width : 1;
    if (bake->look->point_size > 0)
        show.point_size = bake->look->point_size;
    else if (show.point_size == 0)
        show.point_size = mesh->primitive == SHOW_POINTS ? choose_point_size(bake) : 1;

    uint32_t index;
    struct hash key = hash_bytes(&show, sizeof show);
    if (!memo_find(&bake->materials, key, &index, sizeof index)) {
        index = show_add_material(bake->load->writer, &show);
        memo_add(&bake->materials, key, &index, sizeof index);
    }
    return index;
}
