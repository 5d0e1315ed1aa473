// Skinning on the CPU, for GPUs whose vertex shaders cannot do it. lima has no indexed uniforms, so
// one look-up in the palette exceeds its 512 instructions, and vc4 runs out of registers.
#pragma once

#include <cglm/cglm.h>

#include "show/show.h"

// The top three rows of each joint's matrix.
struct skin_palette {
    vec4 rows[SHOW_DRAW_JOINTS][3];
};

struct skin_vertex {
    float position[3], normal[3], tangent[4];
};

// Poses `vertices`, which are laid out as the mesh's, as shaders/object.vert would.
void skin_pose(const struct show_mesh *mesh, const uint8_t *vertices,
               const struct skin_palette *palette, struct skin_vertex *posed);
