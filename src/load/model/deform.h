// Moves vertices as the GPU would: by morph weights, joints and matrices.
#pragma once

#include <cglm/types.h>

#include "load/mesh.h"
#include "load/outline.h"

// Whether the mesh has joints or morphs.
bool deform_applies(const struct mesh *mesh);

// Where a vertex goes. `weights` has one for each morph. `matrices` has one for each joint, or
// else just one.
void deform_vertex(const struct mesh *mesh, uint32_t vertex, const float *weights, mat4 *matrices,
                   float result[3]);

// These two change the mesh for good. The first drops its morphs. The second drops its joints, if
// it has any, and keeps mirrored triangles facing the way that they did.
void deform_morph(struct mesh *mesh, const float *weights);
void deform_place(struct mesh *mesh, mat4 *matrices);

// Grows `result` to hold the moved box, unless that is empty.
void deform_box(const struct box *box, mat4 matrix, struct box *result);
float deform_largest_scale(mat4 matrix);
