// The part of a show that is on one GPU. Scenes come and go one at a time.
#pragma once

#include "render/gpu.h"
#include "show/show.h"

enum stage_progress {
    STAGE_FAILED,
    STAGE_WORKING,
    STAGE_READY,
};

// Holds a reference to the show, and uploads nothing yet.
struct stage *stage_create(struct gpu *gpu, struct show *show, struct error *error);
void stage_destroy(struct stage *stage);
struct show *stage_get_show(const struct stage *stage);

// Does one small step, fit to go between two frames, towards having a scene uploaded, compiled and
// proved by a trial draw off screen. It is cheap for a scene that is ready.
enum stage_progress stage_prepare(struct stage *stage, uint32_t scene, struct error *error);

// Frees the GPU memory of every scene but these.
void stage_keep(struct stage *stage, const uint32_t *scenes, size_t count);
