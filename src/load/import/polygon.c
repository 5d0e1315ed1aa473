#include "load/import/polygon.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

// A corner, flattened so that the polygon runs counter-clockwise.
struct ring {
    double x, y;
    struct ring *before, *after;
};

static double turn(const struct ring *a, const struct ring *b, const struct ring *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool is_convex(const struct ring *corner)
{
    return turn(corner->before, corner, corner->after) > 0;
}

static bool coincide(const struct ring *a, const struct ring *b)
{
    return a->x == b->x && a->y == b->y;
}

// Looks along the axis in which the polygon has most area.
static void flatten(const float (*points)[3], uint32_t count, struct ring *ring)
{
    double area[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const float *a = points[i], *b = points[(i + 1) % count];
        for (int k = 0; k < 3; k++)
            area[k] += ((double)a[(k + 1) % 3] - b[(k + 1) % 3]) *
                       ((double)a[(k + 2) % 3] + b[(k + 2) % 3]);
    }
    int axis = fabs(area[1]) > fabs(area[0]) ? 1 : 0;
    axis = fabs(area[2]) > fabs(area[axis]) ? 2 : axis;
    for (uint32_t i = 0; i < count; i++)
        ring[i] = (struct ring){
            .x = points[i][(axis + 1) % 3],
            .y = points[i][(axis + 2) % 3] * (area[axis] < 0 ? -1.0 : 1.0),
            .before = &ring[(i + count - 1) % count],
            .after = &ring[(i + 1) % count],
        };
}

// The ends of a bridge occur twice, so a corner that coincides with the ear's own is not in it.
static bool is_ear(const struct ring *b, int64_t *work)
{
    const struct ring *a = b->before, *c = b->after;
    if (!is_convex(b))
        return false;
    for (const struct ring *p = c->after; p != a; p = p->after) {
        --*work;
        if (turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && !is_convex(p) &&
            !coincide(p, a) && !coincide(p, b) && !coincide(p, c))
            return false;
    }
    return true;
}

bool polygon_triangulate(const float (*points)[3], uint32_t count, uint32_t *triangles,
                         int64_t *work)
{
    struct ring few[8];
    struct ring *ring = count <= LENGTH(few) ? few : memory_allocate(count, sizeof *ring);
    flatten(points, count, ring);
    bool convex = true;
    for (uint32_t i = 0; i < count; i++)
        convex = convex && is_convex(&ring[i]);

    // A polygon that crosses itself can run out of ears. Then any corner will do.
    struct ring *corner = &ring[1];
    for (uint32_t left = count, tried = 0; left > 2 && *work > 0; corner = corner->after) {
        --*work;
        if (!convex && tried++ < left && !is_ear(corner, work))
            continue;
        *triangles++ = (uint32_t)(corner->before - ring);
        *triangles++ = (uint32_t)(corner - ring);
        *triangles++ = (uint32_t)(corner->after - ring);
        corner->before->after = corner->after;
        corner->after->before = corner->before;
        left--;
        tried = 0;
    }
    if (ring != few)
        free(ring);
    return *work > 0;
}
