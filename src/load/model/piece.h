// Cuts an indexed list into pieces that one draw call can take.
#pragma once

#include "load/mesh.h"

// Its mesh has at most SHOW_MESH_VERTICES vertices, and its joint numbers count in `joints`.
struct piece {
    struct mesh mesh;
    uint32_t joints[SHOW_DRAW_JOINTS];
    uint32_t joint_count;
};

struct cutter {
    struct mesh *mesh;
    uint32_t done;     // indices
    uint32_t *numbers; // of each vertex in the piece in hand, counted from 1
};

// The cutter changes the order of the mesh's primitives, if it has joints.
void cutter_init(struct cutter *cutter, struct mesh *mesh);
void cutter_finish(struct cutter *cutter);

// Returns false when none is left. The piece's mesh is the caller's to finish.
bool cutter_next(struct cutter *cutter, struct piece *piece);
