// Boxes and outlines of sets of points, which are xyz floats.
#pragma once

#include <stddef.h>

#include "show/records.h"

enum {
    OUTLINE_POINTS = 262,
};

struct box {
    float low[3], high[3];
};

// It holds nothing, so that any point grows it.
struct box box_empty(void);
void box_add(struct box *box, const float point[3]);
void box_center(const struct box *box, float center[3]);
struct box box_around(const float *points, size_t count);
struct show_bounds box_to_bounds(struct box box);

// Picks at most OUTLINE_POINTS of the outermost points, in linear time, and returns how many.
size_t outline_pick(const float *points, size_t count, float outline[OUTLINE_POINTS][3]);
