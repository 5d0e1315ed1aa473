// Rectangles of pixels while a layout is worked out, when they may still lie outside the picture.
#pragma once

#include <stdbool.h>
#include <sys/param.h>

#include "show/records.h"

struct box {
    int x, y, width, height;
};

static inline int box_right(struct box box)
{
    return box.x + box.width;
}

static inline int box_bottom(struct box box)
{
    return box.y + box.height;
}

static inline bool box_is_empty(struct box box)
{
    return box.width <= 0 || box.height <= 0;
}

static inline struct box box_between(int left, int top, int right, int bottom)
{
    return (struct box){left, top, right - left, bottom - top};
}

static inline struct box box_grow(struct box box, int by)
{
    return (struct box){box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by};
}

static inline struct box box_intersect(struct box a, struct box b)
{
    return box_between(MAX(a.x, b.x), MAX(a.y, b.y), MIN(box_right(a), box_right(b)),
                       MIN(box_bottom(a), box_bottom(b)));
}

static inline bool box_overlaps(struct box a, struct box b)
{
    return !box_is_empty(box_intersect(a, b));
}

static inline struct box box_unite(struct box a, struct box b)
{
    if (box_is_empty(a) || box_is_empty(b))
        return box_is_empty(a) ? b : a;
    return box_between(MIN(a.x, b.x), MIN(a.y, b.y), MAX(box_right(a), box_right(b)),
                       MAX(box_bottom(a), box_bottom(b)));
}

// A box of the given size inside `room`, at an enum config_anchor.
static inline struct box box_anchor(struct box room, int width, int height, unsigned anchor)
{
    return (struct box){room.x + (room.width - width) * (int)(anchor % 3) / 2,
                        room.y + (room.height - height) * (int)(anchor / 3) / 2, width, height};
}

// A percentage of the shorter side, so that type and margins keep their size in portrait.
static inline double box_percent(struct box picture, double percent)
{
    return MIN(picture.width, picture.height) * percent / 100;
}

static inline struct show_box box_for_show(struct box box)
{
    return (struct show_box){(uint32_t)box.x, (uint32_t)box.y, (uint32_t)box.width,
                             (uint32_t)box.height};
}
