// The built-in shapes.
#pragma once

#include "config/config.h"
#include "load/mesh.h"

// Indexed triangles within -1 to 1, wound outwards, with normals and texture coordinates.
void shape_make(struct mesh *mesh, enum config_shape shape);
