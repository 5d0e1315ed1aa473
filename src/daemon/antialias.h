// What `antialias = auto` means on a screen.
#pragma once

#include "render/gpu.h"

// In bytes.
struct antialias_memory {
    uint64_t total;
    uint64_t contiguous; // the kernel's CMA pool
    uint64_t scene;      // that one scene may take
};

struct antialias_memory antialias_measure_memory(void);

// True for a real GPU with room for four samples a pixel, beside two scenes.
bool antialias_fits(const struct gpu_info *gpu, struct antialias_memory memory, uint32_t width,
                    uint32_t height);
