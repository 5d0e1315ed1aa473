// The mesh that an [object] describes with a shape or with typed-in vertices.
#pragma once

#include "config/config.h"
#include "load/mesh.h"

// Makes an indexed mesh of just what is drawn, with any colours as sRGB with alpha, or reports what
// does not add up. Either way the mesh needs mesh_finish.
bool typed_make_mesh(struct mesh *mesh, const struct config_object *object, struct report *report);
