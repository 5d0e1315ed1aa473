#include "render/set.h"

#include <stdlib.h>

#include "play/traits.h"
#include "render/material.h"

// What one step may upload: about 2 ms on a Pi 3. Compiling a program counts as a whole step.
enum {
    STEP_BYTES = 1 << 20
};

static void item_init(struct item *item, struct stage *stage, const struct placement *placement,
                      const struct show_draw *draw)
{
    const struct show *show = stage->show;
    const struct show_material *material = &show->materials[draw->material];
    *item = (struct item){.placement = placement, .draw = draw, .material = material};

    // A user's vertex shader knows nothing of copies, so each gets a call of its own.
    uint32_t most = geometry_most_copies(stage->gpu, &show->meshes[draw->mesh]);
    grid_init(&item->grid, placement->object->grid, material->vertex_shader.source.size ? 1 : most);
    bool blocks = grid_block_copies(&item->grid) > 1;
    item->features = material_features(show, draw) | (blocks ? FEATURE_COPIES : 0);
    if (geometry_skins_on_cpu(stage->gpu, &show->meshes[draw->mesh]))
        item->features &= ~(uint32_t)FEATURE_SKIN;
    item->geometry =
        blocks && !stage->gpu->info.instancing ? &item->batch : &stage->geometries[draw->mesh];
    item->geometry->users++;
}

static void set_claim_texture(struct set *set, struct stage *stage, uint32_t texture)
{
    if (texture == SHOW_NONE)
        return;
    set->textures[set->texture_count++] = texture;
    stage->textures[texture].users++;
}

static void set_fill(struct set *set, struct stage *stage)
{
    const struct show *show = stage->show;
    for (uint32_t i = 0; i < set->pose->count; i++) {
        const struct placement *placement = &set->pose->placements[i];
        for (uint32_t j = 0; j < placement->object->draws.count; j++) {
            struct item *item = &set->items[set->item_count++];
            item_init(item, stage, placement, &show->draws[placement->object->draws.first + j]);
            if (material_blends(item->material))
                set->blended[set->blended_count++] = item;
            for (int role = 0; role < SHOW_MAPS; role++)
                set_claim_texture(set, stage, item->material->maps[role].texture);
        }
    }
    struct show_range layouts = show->scenes[set->scene].layouts;
    for (uint32_t i = 0; i < layouts.count; i++) {
        struct show_range overlays = show->layouts[layouts.first + i].overlays;
        for (uint32_t j = 0; j < overlays.count; j++)
            set_claim_texture(set, stage, show->overlays[overlays.first + j].texture);
    }
}

struct set *set_create(struct stage *stage, uint32_t scene)
{
    const struct show *show = stage->show;
    const struct show_scene *record = &show->scenes[scene];
    uint64_t draws = 0;
    uint64_t overlays = 0;
    for (uint32_t i = 0; i < record->objects.count; i++)
        draws += show->objects[record->objects.first + i].draws.count;
    for (uint32_t i = 0; i < record->layouts.count; i++)
        overlays += show->layouts[record->layouts.first + i].overlays.count;
    uint64_t textures = draws * SHOW_MAPS + overlays;

    struct set *set = textures < INT32_MAX ? calloc(1, sizeof *set) : NULL;
    if (!set)
        return NULL;
    set->scene = scene;
    set->needs_depth = scene_needs_depth(show, scene);
    set->pose = pose_create(show, scene);
    set->items = calloc((size_t)draws + 1, sizeof *set->items);
    set->blended = calloc((size_t)draws + 1, sizeof(struct item *));
    set->textures = calloc((size_t)textures + 1, sizeof *set->textures);
    if (!set->pose || !set->items || !set->blended || !set->textures) {
        set_destroy(set, stage);
        return NULL;
    }
    set_fill(set, stage);
    return set;
}

void set_destroy(struct set *set, struct stage *stage)
{
    if (!set)
        return;
    for (uint32_t i = 0; i < set->item_count; i++) {
        glDeleteBuffers(1, &set->items[i].cells);
        if (--set->items[i].geometry->users == 0)
            geometry_finish(set->items[i].geometry);
    }
    for (uint32_t i = 0; i < set->texture_count; i++)
        if (--stage->textures[set->textures[i]].users == 0)
            texture_finish(&stage->textures[set->textures[i]]);
    pose_destroy(set->pose);
    free(set->items);
    free(set->blended);
    free(set->textures);
    free(set);
}

static bool item_upload(struct item *item, struct stage *stage, size_t *spent, struct error *error)
{
    const struct show_mesh *mesh = &stage->show->meshes[item->draw->mesh];
    bool batched = item->geometry == &item->batch;
    if (!item->geometry->vertices &&
        !geometry_upload(item->geometry, stage->gpu, stage->show, mesh,
                         batched ? grid_block_copies(&item->grid) : 1, spent, error))
        return false;
    if (item->features & FEATURE_COPIES) {
        item->cells =
            geometry_upload_cells(&item->grid, batched ? mesh->vertex_count : 1, spent, error);
        if (!item->cells)
            return false;
    }

    bool custom = item->features & FEATURE_CUSTOM;
    struct program **list = custom ? &stage->custom_programs : &stage->gpu->programs;
    const struct program *newest = *list;
    item->program =
        custom ? program_get_custom(list, stage->show, item->material, item->features, error)
               : program_get(stage->gpu, item->features, error);
    if (*list != newest)
        *spent += STEP_BYTES;
    return item->program != NULL;
}

enum stage_progress set_upload(struct set *set, struct stage *stage, struct error *error)
{
    size_t spent = 0;
    for (; set->items_ready < set->item_count && spent < STEP_BYTES; set->items_ready++)
        if (!item_upload(&set->items[set->items_ready], stage, &spent, error))
            return STAGE_FAILED;

    while (set->textures_ready < set->texture_count && spent < STEP_BYTES) {
        uint32_t index = set->textures[set->textures_ready];
        struct texture *texture = &stage->textures[index];
        const struct show_texture *record = &stage->show->textures[index];
        if (texture_is_whole(texture, record))
            set->textures_ready++;
        else if (!texture_upload(texture, stage->show, record, STEP_BYTES - spent, &spent, error))
            return STAGE_FAILED;
    }
    return spent < STEP_BYTES ? STAGE_READY : STAGE_WORKING;
}
