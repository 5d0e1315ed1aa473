#include "load/model/model.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/log.h"
#include "load/import/import.h"
#include "load/model/bake.h"

enum {
    CLOSE_UP_ZOOM = 4
};

bool bake_has_shader(const struct bake *bake)
{
    return bake->look->vertex_shader.source.size || bake->look->fragment_shader.source.size;
}

uint32_t bake_span(const struct bake *bake)
{
    const struct show_target *target = &bake->load->target;
    uint32_t side = 1;
    for (uint32_t i = 0; i < target->size_count; i++)
        side = MAX(side, MAX(target->sizes[i].width, target->sizes[i].height));
    return bake->look->close_up ? CLOSE_UP_ZOOM * side : side;
}

uint32_t bake_short_side(const struct bake *bake)
{
    const struct show_target *target = &bake->load->target;
    uint32_t side = 1;
    for (uint32_t i = 0; i < target->size_count; i++)
        side = MAX(side, MIN(target->sizes[i].width, target->sizes[i].height));
    return side;
}

bool bake_refuse_memory(const struct bake *bake, uint64_t needed)
{
    return error_set(bake->error,
                     "%s: needs about %.1f MiB of GPU memory even when simplified, over the "
                     "limit of %.1f MiB%s; use a lighter model",
                     bake->name, (double)needed / (1 << 20), (double)bake->budget / (1 << 20),
                     bake->look->memory_share > 1 ? " that is its share of the scene's" : "");
}

bool bake_refuse_draws(const struct bake *bake)
{
    return error_set(bake->error,
                     "%s: needs more than the limit of %d draw calls; merge its meshes", bake->name,
                     BAKE_DRAW_LIMIT);
}

static void *allocate_for_meshopt(size_t size)
{
    return memory_resize(NULL, size, 1);
}

static struct bake bake_start(struct load *load, const struct model_look *look, struct error *error)
{
    // Its own allocator would throw, which through C code ends the program without a word.
    meshopt_setAllocator(allocate_for_meshopt, free);
    return (struct bake){
        .load = load,
        .look = look,
        .error = error,
        .budget = ((uint64_t)load->target.memory_mebibytes << 20) / MAX(look->memory_share, 1),
    };
}

static void bake_finish(struct bake *bake)
{
    for (size_t i = 0; i < bake->batches.count; i++) {
        mesh_finish(&bake->batches.items[i].mesh);
        free(bake->batches.items[i].uses.items);
    }
    free(bake->batches.items);
    free(bake->part_uses);
    free(bake->rig_channels.items);
    free(bake->rig_nodes.items);
    free(bake->nodes);
    memo_finish(&bake->materials);
    free(bake->textures.items);
    asset_finish(&bake->asset);
    progress_set_step(bake->load->progress, NULL);
}

static bool bake_run(struct bake *bake, const char *from, struct model_result *result)
{
    if (!materials_apply_look(bake, from) || !maps_read(bake))
        return false;
    rig_survey(bake);
    detail_fit(bake);
    if (!batches_make(bake))
        return false;

    uint64_t geometry = 0;
    for (size_t i = 0; i < bake->batches.count; i++) {
        const struct mesh *mesh = &bake->batches.items[i].mesh;
        geometry += pack_cost(mesh) *
                    (bake->look->arrays ? mesh->index_count : mesh->vertex_count) /
                    mesh->vertex_count;
    }
    if (geometry + maps_cost(bake, 0) > bake->budget)
        return bake_refuse_memory(bake, geometry + maps_cost(bake, 0));
    result->rig = rig_write(bake);
    return extent_measure(bake, result) && maps_write(bake, bake->budget - geometry) &&
           pack_batches(bake, &result->draws);
}

bool model_add_file(struct load *load, const char *from, const char *name,
                    const struct model_look *look, struct model_result *result, struct error *error)
{
    struct bake bake = bake_start(load, look, error);
    struct import import = {
        .sources = load->sources,
        .animation = look->animation,
        .asset = &bake.asset,
        .error = error,
    };
    progress_set_step(load->progress, "reading a model");
    if (!sources_read(load->sources, from, name, ASSET_FILE_LIMIT, &import.file, error))
        return false;
    bake.name = import.file.path;
    const char *subject = log_set_subject(bake.name);
    bool added = import_read(&import);
    source_finish(&import.file);
    added = added && bake_run(&bake, from, result);
    bake_finish(&bake);
    log_set_subject(subject);
    return added;
}

static bool has_translucent_vertex(const struct mesh *mesh)
{
    for (size_t i = 0; mesh->components[SHOW_COLOR] == 4 && i < mesh->vertex_count; i++)
        if (mesh->attributes[SHOW_COLOR][4 * i + 3] < 1)
            return true;
    return false;
}

bool model_add_mesh(struct load *load, const char *from, struct mesh *mesh,
                    const struct model_look *look, struct model_result *result, struct error *error)
{
    struct bake bake = bake_start(load, look, error);
    bake.name = "the object";
    uint32_t number = asset_add_material(&bake.asset);
    struct asset_material *material = &bake.asset.materials.items[number];
    material->unset = false;
    material->flag_for_alpha = SHOW_MATERIAL_BLEND;
    material->show.flags |= has_translucent_vertex(mesh) ? SHOW_MATERIAL_BLEND : 0;
    material->show.point_size = 1;

    bool added = asset_add_part(&bake.asset, mesh, number, error);
    asset_add_node(&bake.asset)->parts.count = (uint32_t)bake.asset.parts.count;
    added = added && bake_run(&bake, from, result);
    bake_finish(&bake);
    return added;
}
