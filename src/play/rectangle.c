#include "play/rectangle.h"

#include <math.h>
#include <sys/param.h>

int64_t rectangle_area(struct rectangle rectangle)
{
    return (int64_t)MAX(rectangle.right - rectangle.left, 0) *
           MAX(rectangle.bottom - rectangle.top, 0);
}

bool rectangle_overlaps(struct rectangle a, struct rectangle b)
{
    return MAX(a.left, b.left) < MIN(a.right, b.right) &&
           MAX(a.top, b.top) < MIN(a.bottom, b.bottom);
}

struct rectangle rectangle_join(struct rectangle a, struct rectangle b)
{
    if (rectangle_area(a) == 0)
        return b;
    if (rectangle_area(b) == 0)
        return a;
    return (struct rectangle){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                              MAX(a.bottom, b.bottom)};
}

struct rectangle rectangle_to_tiles(struct rectangle rectangle, int32_t tile,
                                    struct rectangle whole)
{
    return (struct rectangle){rectangle.left / tile * tile, rectangle.top / tile * tile,
                              MIN(roundup(rectangle.right, tile), whole.right),
                              MIN(roundup(rectangle.bottom, tile), whole.bottom)};
}

// fmaxf also turns NaN into 0, so the conversion is always defined.
static int32_t edge_place(float device, float margin, uint32_t side)
{
    float pixel = (device + 1) / 2 * (float)side + margin;
    return (int32_t)fminf(fmaxf(margin < 0 ? floorf(pixel) : ceilf(pixel), 0), (float)side);
}

struct rectangle rectangle_from_device(const float low[2], const float high[2], float margin,
                                       uint32_t width, uint32_t height)
{
    return (struct rectangle){
        edge_place(low[0], -margin, width),
        edge_place(-high[1], -margin, height),
        edge_place(high[0], margin, width),
        edge_place(-low[1], margin, height),
    };
}
