#include "render/stage.h"

#include <errno.h>
#include <stdlib.h>

#include "render/set.h"
#include "render/sheet.h"
#include "render/trial.h"

struct stage *stage_create(struct gpu *gpu, struct show *show, struct error *error)
{
    struct stage *stage = calloc(1, sizeof *stage);
    if (stage) {
        stage->gpu = gpu;
        stage->show = show_hold(show);
        stage->geometries = calloc(show->mesh_count + 1, sizeof *stage->geometries);
        stage->textures = calloc(show->texture_count + 1, sizeof *stage->textures);
        stage->sets = calloc(show->scene_count, sizeof(struct set *));
    }
    if (stage && stage->geometries && stage->textures && stage->sets)
        return stage;
    stage_destroy(stage);
    error_set_errno(error, ENOMEM, "cannot prepare the show");
    return NULL;
}

// Where no context can be bound, GL calls must not land on another GPU's.
static void stage_bind_to_free(struct stage *stage)
{
    struct error ignored;
    if (!gpu_bind(stage->gpu, &ignored))
        eglReleaseThread();
}

void stage_destroy(struct stage *stage)
{
    if (!stage)
        return;
    stage_bind_to_free(stage);
    if (stage->sets)
        stage_keep(stage, NULL, 0);
    program_destroy_list(stage->custom_programs, true);
    show_release(stage->show);
    free(stage->geometries);
    free(stage->textures);
    free(stage->sets);
    free(stage);
}

struct show *stage_get_show(const struct stage *stage)
{
    return stage->show;
}

static void stage_drop(struct stage *stage, uint32_t scene)
{
    stage_bind_to_free(stage);
    set_destroy(stage->sets[scene], stage);
    stage->sets[scene] = NULL;
}

void stage_keep(struct stage *stage, const uint32_t *scenes, size_t count)
{
    for (uint32_t scene = 0; scene < stage->show->scene_count; scene++) {
        bool kept = !stage->sets[scene];
        for (size_t i = 0; i < count && !kept; i++)
            kept = scenes[i] == scene;
        if (!kept)
            stage_drop(stage, scene);
    }
}

static enum stage_progress stage_step(struct stage *stage, uint32_t scene, bool prove_all,
                                      struct error *error)
{
    struct set *set = stage->sets[scene];
    if (set && set->ready)
        return STAGE_READY;
    if (!gpu_bind(stage->gpu, error))
        return STAGE_FAILED;
    if (!set)
        set = stage->sets[scene] = set_create(stage, scene);
    if (!set) {
        error_set_errno(error, ENOMEM, "cannot prepare the scene");
        return STAGE_FAILED;
    }

    enum stage_progress progress = set_upload(set, stage, error);
    if (progress == STAGE_READY && !sheet_prepare(stage->gpu, stage->show, scene, error))
        progress = STAGE_FAILED;
    if (progress == STAGE_READY)
        progress = trial_draw(set, stage, prove_all, error);
    set->ready = progress == STAGE_READY;
    if (progress == STAGE_FAILED)
        stage_drop(stage, scene);
    return progress;
}

enum stage_progress stage_prepare(struct stage *stage, uint32_t scene, struct error *error)
{
    return stage_step(stage, scene, true, error);
}

struct set *stage_require(struct stage *stage, uint32_t scene, struct error *error)
{
    enum stage_progress progress = STAGE_WORKING;
    while (progress == STAGE_WORKING)
        progress = stage_step(stage, scene, false, error);
    return progress == STAGE_READY ? stage->sets[scene] : NULL;
}
