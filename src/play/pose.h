// Where everything in a scene is at one time, and which pixels it can touch.
#pragma once

#include "play/view.h"

struct placement {
    const struct show_object *object;
    mat4 matrix;           // from the object's space to the world's, for the middle of its grid
    struct rectangle area; // holds every pixel that it draws
    bool cut;              // the near plane may cut it open
    bool moves;
    float margin; // pixels that its points and lines reach past their vertices; may be infinite
    // With a rig:
    struct show_node *nodes;
    mat4 *node_matrices;
    float *weights;
};

struct pose {
    const struct show *show;
    double time;
    struct rectangle moving; // the area of all that moves
    uint32_t count;
    struct placement placements[]; // one an object
};

// Returns NULL without memory. The show must outlive it.
struct pose *pose_create(const struct show *show, uint32_t scene);
void pose_destroy(struct pose *pose);

// Allocates nothing.
void pose_update(struct pose *pose, const struct view *view, double time);

// From a draw's positions, after any skinning, to the world.
void placement_draw_matrix(const struct placement *placement, const struct show_draw *draw,
                           mat4 matrix);
