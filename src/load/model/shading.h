// Normals and tangents for indexed lists. Both split vertices where they must.
#pragma once

#include "load/mesh.h"

// Makes every normal of length 1. Triangles get those that they lack: each face's own if `flat`,
// and otherwise smooth ones that keep creases. Points and lines that have none stay without.
void shading_make_normals(struct mesh *mesh, bool flat);

// Gives triangles that have normals and texture coordinates the tangents that `map` needs.
void shading_make_tangents(struct mesh *mesh, const struct show_map *map);

// Scales a vector to length 1, however small it is. Returns false, and leaves it, if it is zero.
bool shading_normalize(float vector[3]);

// Points the way the triangle faces, and is twice its area long.
void shading_face_normal(const float *positions, const uint32_t corners[3], double normal[3]);
