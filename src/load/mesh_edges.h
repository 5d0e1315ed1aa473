// Which corners and edges of a list of triangles coincide. Edge i runs from corner i to the next
// corner of its triangle. The caller frees the results.
#pragma once

#include "load/mesh.h"

// For each index of the mesh, the first vertex that has the same position.
uint32_t *mesh_weld_corners(const struct mesh *mesh);

// For each edge, the first that joins the same two vertices, in either direction.
uint32_t *edges_match(const uint32_t *corners, uint32_t count);

static inline uint32_t edge_next(uint32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}
