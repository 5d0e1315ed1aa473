#include "load/outline.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    CELLS = 32, // along each side of each face of a cube round the points
    CELL_COUNT = 6 * CELLS * CELLS,
};

struct box box_empty(void)
{
    return (struct box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

void box_add(struct box *box, const float point[3])
{
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = point[axis] < box->low[axis] ? point[axis] : box->low[axis];
        box->high[axis] = point[axis] > box->high[axis] ? point[axis] : box->high[axis];
    }
}

void box_center(const struct box *box, float center[3])
{
    for (int axis = 0; axis < 3; axis++)
        center[axis] =
            box->low[axis] <= box->high[axis] ? (box->low[axis] + box->high[axis]) / 2 : 0;
}

struct box box_around(const float *points, size_t count)
{
    struct box box = box_empty();
    for (size_t i = 0; i < count; i++)
        box_add(&box, points + 3 * i);
    return box;
}

struct show_bounds box_to_bounds(struct box box)
{
    return (struct show_bounds){{box.low[0], box.low[1], box.low[2]},
                                {box.high[0], box.high[1], box.high[2]}};
}

struct candidate {
    float place[3]; // in the box, from -1 to 1
    float reach;    // its squared length
    const float *point;
    bool picked;
};

static size_t cell_along(float across, float out)
{
    float cell = (across / out + 1) * (CELLS / 2.0F);
    return cell >= CELLS ? CELLS - 1 : cell > 0 ? (size_t)cell : 0;
}

static size_t cell_of(const float place[3])
{
    size_t axis = fabsf(place[1]) > fabsf(place[0]) ? 1 : 0;
    axis = fabsf(place[2]) > fabsf(place[axis]) ? 2 : axis;
    size_t face = 2 * axis + (place[axis] < 0);
    return (face * CELLS + cell_along(place[(axis + 1) % 3], place[axis])) * CELLS +
           cell_along(place[(axis + 2) % 3], place[axis]);
}

// Keeps the farthest point in each direction from the middle, and one on each side of the box.
static size_t find_candidates(const float *points, size_t count, struct candidate *candidates)
{
    struct box box = box_around(points, count);
    float center[3];
    float scale[3];
    box_center(&box, center);
    for (int axis = 0; axis < 3; axis++)
        scale[axis] = box.high[axis] > box.low[axis] ? 2 / (box.high[axis] - box.low[axis]) : 0;

    for (const float *point = points; point < points + 3 * count; point += 3) {
        struct candidate next = {.point = point};
        for (int axis = 0; axis < 3; axis++) {
            next.place[axis] = (point[axis] - center[axis]) * scale[axis];
            next.reach += next.place[axis] * next.place[axis];
        }
        struct candidate *cell = &candidates[cell_of(next.place)];
        if (!cell->point || next.reach > cell->reach)
            *cell = next;
        next.picked = true;
        for (int axis = 0; axis < 3; axis++) {
            if (point[axis] == box.low[axis])
                candidates[CELL_COUNT + axis] = next;
            if (point[axis] == box.high[axis])
                candidates[CELL_COUNT + 3 + axis] = next;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < CELL_COUNT + 6; i++)
        if (candidates[i].point)
            candidates[kept++] = candidates[i];
    return kept;
}

size_t outline_pick(const float *points, size_t count, float outline[OUTLINE_POINTS][3])
{
    if (count <= OUTLINE_POINTS) {
        for (size_t i = 0; i < count; i++)
            memcpy(outline[i], points + 3 * i, sizeof outline[i]);
        return count;
    }
    struct candidate *candidates = memory_allocate(CELL_COUNT + 6, sizeof *candidates);
    count = find_candidates(points, count, candidates);

    // The directions lie evenly on a golden-angle spiral.
    const int directions = OUTLINE_POINTS - 6;
    for (int i = 0; i < directions; i++) {
        float y = 1 - (float)(2 * i + 1) / (float)directions;
        float x = sqrtf(1 - y * y) * cosf(2.399963F * (float)i);
        float z = sqrtf(1 - y * y) * sinf(2.399963F * (float)i);
        struct candidate *best = candidates;
        float farthest = -INFINITY;
        for (struct candidate *at = candidates; at < candidates + count; at++) {
            float distance = x * at->place[0] + y * at->place[1] + z * at->place[2];
            best = distance > farthest ? at : best;
            farthest = distance > farthest ? distance : farthest;
        }
        best->picked = true;
    }
    size_t picked = 0;
    for (size_t i = 0; i < count; i++)
        if (candidates[i].picked)
            memcpy(outline[picked++], candidates[i].point, sizeof outline[0]);
    free(candidates);
    return picked;
}
