// Arithmetic on areas of the buffer.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Pixels from the top left of the buffer, as KMS counts them. The far edges are excluded.
struct rectangle {
    int32_t left, top, right, bottom;
};

int64_t rectangle_area(struct rectangle rectangle);
bool rectangle_overlaps(struct rectangle a, struct rectangle b);

// The smallest that holds both. An empty one adds nothing.
struct rectangle rectangle_join(struct rectangle a, struct rectangle b);

// The squares of `tile` pixels that it touches, as far as they lie in a buffer's `whole` area.
struct rectangle rectangle_to_tiles(struct rectangle rectangle, int32_t tile,
                                    struct rectangle whole);

// The pixels of a buffer within `margin` pixels of a box in normalised device coordinates.
struct rectangle rectangle_from_device(const float low[2], const float high[2], float margin,
                                       uint32_t width, uint32_t height);
