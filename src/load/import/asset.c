#include "load/import/asset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void asset_finish(struct asset *asset)
{
    for (size_t i = 0; i < asset->images.count; i++) {
        free(asset->images.items[i].name);
        free(asset->images.items[i].data);
    }
    for (size_t i = 0; i < asset->parts.count; i++)
        mesh_finish(&asset->parts.items[i].mesh);
    for (size_t i = 0; i < asset->channels.count; i++) {
        free(asset->channels.items[i].times);
        free(asset->channels.items[i].values);
    }
    memo_finish(&asset->image_files);
    free(asset->images.items);
    free(asset->materials.items);
    free(asset->parts.items);
    free(asset->nodes.items);
    free(asset->joints.items);
    free(asset->weights.items);
    free(asset->channels.items);
    *asset = (struct asset){0};
}

uint32_t asset_add_material(struct asset *asset)
{
    struct asset_material *material = array_add(&asset->materials);
    material->unset = true;
    material->show = (struct show_material){
        .flags = SHOW_MATERIAL_LIT | SHOW_MATERIAL_RELIEF,
        .color = {1, 1, 1, 1},
        .roughness = 0.6F,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .alpha_cutoff = 0.5F,
    };
    for (int role = 0; role < SHOW_MAPS; role++)
        material->show.maps[role] =
            (struct show_map){.texture = SHOW_NONE, .transform = {{1, 0, 0}, {0, 1, 0}}};
    return (uint32_t)asset->materials.count - 1;
}

uint32_t asset_add_image_file(struct asset *asset, const char *from, const char *name)
{
    struct hash key = memo_key(name, strlen(name), &from, sizeof from);
    uint32_t number = (uint32_t)asset->images.count;
    if (memo_find(&asset->image_files, key, &number, sizeof number))
        return number;
    memo_add(&asset->image_files, key, &number, sizeof number);
    *array_add(&asset->images) =
        (struct asset_image){.name = memory_format("%s", name), .from = from};
    return number;
}

static bool is_in_reach(const float *point)
{
    return fabsf(point[0]) <= ASSET_COORDINATE_LIMIT && fabsf(point[1]) <= ASSET_COORDINATE_LIMIT &&
           fabsf(point[2]) <= ASSET_COORDINATE_LIMIT;
}

// Adding zero turns -0 into 0, so that equal numbers have equal bits and can be welded.
static void zero_wild_numbers(float *numbers, size_t count)
{
    for (size_t i = 0; numbers && i < count; i++)
        numbers[i] = fabsf(numbers[i]) <= ASSET_COORDINATE_LIMIT ? numbers[i] + 0.0F : 0;
}

// Depth cameras write "nan" for a point that they did not see. Anywhere else it is damage.
static bool check_positions(struct mesh *mesh, struct error *error)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        if (is_in_reach(mesh->attributes[SHOW_POSITION] + 3 * (size_t)mesh->indices[i]))
            mesh->indices[kept++] = mesh->indices[i];
        else if (mesh->primitive != SHOW_POINTS)
            return error_set(error, "a position is not a number, or is beyond the limit of %g",
                             ASSET_COORDINATE_LIMIT);
    }
    mesh->index_count = kept;
    return true;
}

bool asset_add_part(struct asset *asset, struct mesh *mesh, uint32_t material, struct error *error)
{
    mesh_make_list(mesh);
    bool sound = check_positions(mesh, error);
    if (!sound || mesh->index_count == 0) {
        mesh_finish(mesh);
        return sound;
    }
    size_t count = mesh->vertex_count;
    for (int slot = 0; slot < SHOW_SLOTS; slot++)
        zero_wild_numbers(mesh->attributes[slot], count * mesh->components[slot]);
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        zero_wild_numbers(mesh->morphs[i].positions, 3 * count);
        zero_wild_numbers(mesh->morphs[i].normals, 3 * count);
    }
    *array_add(&asset->parts) = (struct asset_part){*mesh, material};
    *mesh = (struct mesh){0};
    return true;
}

struct asset_node *asset_add_node(struct asset *asset)
{
    struct asset_node *node = array_add(&asset->nodes);
    *node = (struct asset_node){
        .pose = {.parent = SHOW_NONE, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}},
        .matrix = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
    };
    return node;
}

bool asset_check_size(uint64_t vertices, uint64_t triangles, struct error *error)
{
    if (triangles > ASSET_TRIANGLE_LIMIT)
        return error_set(error, "has more than the limit of %d triangles; simplify it",
                         ASSET_TRIANGLE_LIMIT);
    if (vertices > ASSET_VERTEX_LIMIT)
        return error_set(error, "has more than the limit of %d vertices; simplify it",
                         ASSET_VERTEX_LIMIT);
    return true;
}
