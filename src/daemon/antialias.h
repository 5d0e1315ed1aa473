// What the `antialias` setting comes to on a screen.
#pragma once

#include "render/canvas.h"

// In bytes.
struct antialias_memory {
    uint64_t total;
    uint64_t contiguous; // the kernel's CMA pool
    uint64_t scene;      // that one scene may take
};

struct antialias_memory antialias_measure_memory(void);

// Whether to draw such a canvas with four samples a pixel. `auto` wants a real GPU with room for
// them beside two scenes. `on` is refused only where the attempt would leave the screen black.
bool antialias_decide(enum show_antialias wish, const struct gpu_info *gpu,
                      struct antialias_memory memory, const struct canvas_spec *spec);
