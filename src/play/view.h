// How a scene lands on a buffer: its camera, its layout and the display's rotation.
#pragma once

#include <cglm/cglm.h>

#include "play/frame.h"
#include "show/request.h"

struct view {
    struct show_size buffer;
    struct show_size picture;         // as the viewer sees it
    const struct show_layout *layout; // the one that suits the picture best, or NULL
    mat4 turn;                        // from the picture's clip space to the buffer's
    mat4 camera, projection;          // the projection includes the turn
    mat4 world_to_clip;
    // From a point p, the eye lies towards xyz - w p. That is about 1 long, to suit half floats.
    vec4 eye;
    bool mirrored; // clip coordinates are left-handed, so without a camera windings swap
};

void view_init(struct view *view, const struct show *show, uint32_t scene, struct show_size buffer,
               const struct frame *frame);

// Maps the unit square, from the top left, onto a box of the layout in the buffer's clip space.
// NULL stands for the whole picture.
void view_place_box(const struct view *view, const struct show_box *box, mat4 matrix);
