// How far the default camera must stand from a scene, and how far the scene reaches.
#pragma once

#include <cglm/cglm.h>

#include "show/show.h"

// The distance from the target at which every object stays in view at all times. `axes` are the
// camera's right, up and back, and `aspect` is the width of the view over its height.
float framing_distance(const struct show *show, const struct show_scene *scene, mat3 axes,
                       float aspect);

// No vertex is ever farther than this from the camera's target.
float framing_reach(const struct show *show, const struct show_scene *scene);

// From the middle of an object's grid to its last copy.
void object_half_grid(const struct show_object *object, vec3 half);

// One of the eight corners of an object's box.
void object_corner(const struct show_object *object, unsigned corner, vec3 point);
