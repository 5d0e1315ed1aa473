// Draws one frame off screen and saves it as a PNG, for render and screenshot.
#pragma once

#include "play/frame.h"
#include "render/gpu.h"
#include "show/request.h"

// `size` is the picture's as the viewer sees it, and it is saved upright whatever `frame->rotate`
// says. Where the driver lacks `samples` it goes without. A `path` of "-" is standard output.
// When the error is empty, the reason has been logged.
bool still_save(struct gpu *gpu, struct show *show, const struct frame *frame,
                struct show_size size, uint32_t samples, const char *path, struct error *error);
