// Antialiasing in buffers of our own, where GLES 3 allows it. A surface's own samples are written
// out and resolved whole at every swap, which at 1080p is 74 MB a frame; of these, only the area
// that is repainted is ever touched.
#pragma once

#include "render/context.h"

// With all zeros, the functions do nothing and drawing goes straight to the surface.
struct samples {
    GLuint framebuffer;
    GLuint buffers[2]; // colour and depth
};

// `config` is that of the surface that they will be resolved into. Finish also after a failure.
bool samples_init(struct samples *samples, struct gpu *gpu, EGLConfig config,
                  const struct canvas_spec *spec, struct error *error);
void samples_finish(struct samples *samples);

// Drawing goes to the samples, whose content is unknown, until they are resolved.
void samples_begin(const struct samples *samples);
void samples_resolve(const struct samples *samples, const struct gpu *gpu, struct rectangle area,
                     uint32_t height);
