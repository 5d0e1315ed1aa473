// A surface to draw frames on: the one drawing path of every command.
#pragma once

#include "play/frame.h"
#include "render/stage.h"

struct canvas_spec {
    uint32_t width, height; // of the buffer, before any rotation
    uint32_t samples;       // 0 or 4; creation fails where the driver has no such config
    bool depth;             // see display_needs_depth
    uint32_t format;        // the GBM surface's fourcc; unused off screen
};

// `gbm_surface` is a struct gbm_surface, which must outlive the result.
struct canvas *canvas_create_window(struct gpu *gpu, void *gbm_surface,
                                    const struct canvas_spec *spec, struct error *error);

// For a headless GPU.
struct canvas *canvas_create_offscreen(struct gpu *gpu, const struct canvas_spec *spec,
                                       struct error *error);
void canvas_destroy(struct canvas *canvas);

// Whether this frame would look different from the last one drawn.
bool canvas_differs(const struct canvas *canvas, const struct stage *stage,
                    const struct frame *frame);

struct canvas_report {
    struct rectangle damage;    // what differs from the last frame drawn
    struct rectangle repainted; // what was written to this buffer
};

// Draws, first preparing whatever the stage lacks. A window is then swapped, so that its front
// buffer can be locked. The error's code is ENOMEM where an allocation failed.
bool canvas_draw(struct canvas *canvas, struct stage *stage, const struct frame *frame,
                 struct canvas_report *report, struct error *error);

// Waits until the GPU has finished the last frame.
void canvas_wait(struct canvas *canvas);

// Copies an off-screen canvas's last frame as RGBA bytes, bottom row first.
bool canvas_read(struct canvas *canvas, uint8_t *pixels, struct error *error);
