// An EGL display with its GLES2 context. Destroy its canvases and stages first.
#pragma once

#include <stdint.h>

#include "base/error.h"

struct gpu_info {
    char renderer[128];
    bool software;
    bool instancing;
    uint32_t max_size; // of a texture or a canvas, each way
};

// Loads the driver's libraries, which from a card takes seconds and needs no device.
void gpu_load_libraries(void);

// `gbm_device` is a struct gbm_device, which must outlive the result.
struct gpu *gpu_create_gbm(void *gbm_device, struct error *error);

// Needs no display: it uses a render node where there is one, else software.
struct gpu *gpu_create_headless(struct error *error);

void gpu_destroy(struct gpu *gpu);
const struct gpu_info *gpu_get_info(const struct gpu *gpu);
