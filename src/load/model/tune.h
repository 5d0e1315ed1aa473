// Welding, ordering and simplifying of indexed lists, with meshoptimizer.
#pragma once

#include <stddef.h>

#include "load/mesh.h"

// Joins vertices that are the same in every way, and drops those that are not drawn.
void tune_weld(struct mesh *mesh);

// Puts the vertices in the order that they are drawn, and drops those that are not.
void tune_order_vertices(struct mesh *mesh);

// Puts triangles that are near each other in space near each other in the list.
void tune_order_by_place(struct mesh *mesh);

// Orders a list of triangles for the GPU's cache of vertices.
void tune_order_for_cache(uint32_t *indices, size_t count, uint32_t vertex_count);

struct tune_goal {
    double share; // of the triangles or points, below which it need not go
    float error;  // how far the surface may move, in the mesh's units
    float pixel;  // the same length for a pixel, by which changes of colour are weighed
    bool roughly; // holes may close and borders move
};

// Returns whether the mesh changed.
bool tune_simplify(struct mesh *mesh, struct tune_goal goal);

// Adds coarse indices to a mesh of triangles, if they come out enough fewer to be worth having.
void tune_add_coarse(struct mesh *mesh, struct tune_goal goal);
