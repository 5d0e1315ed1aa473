// Cuts polygons into triangles.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Writes 3 * (count - 2) corner numbers, keeping the winding. The polygon may be concave, and may
// reach its holes by bridges. Concave ones cost about count squared, which is taken from `work`;
// the result is false when that runs out.
bool polygon_triangulate(const float (*points)[3], uint32_t count, uint32_t *triangles,
                         int64_t *work);
