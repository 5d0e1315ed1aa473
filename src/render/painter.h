// Draws the objects of a set, in the right order and with as little state change as may be.
#pragma once

#include "render/set.h"

// One picture of one scene being painted. The last fields start as zeros.
struct painter {
    struct stage *stage;
    struct set *set; // with its pose up to date
    const struct view *view;
    struct rectangle area; // what is being repainted
    bool coarse;
    bool trial; // draw only enough to make the driver compile its shaders

    const struct program *program;
    uint32_t material;
    uint32_t attributes; // a mask of the enabled arrays
};

// Outside these calls no attribute array is enabled, depth writes are on, and depth testing,
// culling and blending are off.
void painter_draw_objects(struct painter *painter);
void painter_draw_one(struct painter *painter, const struct item *item);
