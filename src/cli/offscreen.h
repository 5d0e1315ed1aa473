// A show on a canvas with no display, for render, screenshot and bench.
#pragma once

#include "render/canvas.h"
#include "show/request.h"

static const struct show_size offscreen_default_size = {1920, 1080};

// All zeros is empty.
struct offscreen {
    struct stage *stage;
    struct canvas *canvas;
    uint32_t samples;
};

// Loads FILE, or the built-in scene for NULL, to suit this GPU and size.
struct show *offscreen_load(const struct gpu *gpu, const char *path, struct show_size size,
                            struct error *error);

// Where the driver lacks the spec's samples, it goes without.
bool offscreen_init(struct offscreen *offscreen, struct gpu *gpu, struct show *show,
                    struct canvas_spec spec, struct error *error);
void offscreen_finish(struct offscreen *offscreen);

// Reads the value of --size. It logs what is wrong with a bad one.
bool offscreen_parse_size(const char *text, struct show_size *size);
