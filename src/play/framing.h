// How far the default camera must stand from a scene, and how far the scene reaches.
#pragma once

#include <cglm/cglm.h>

#include "show/show.h"

// The distance from the target at which every object stays in view at all times. `axes` are the
// camera's right, up and back, and `aspect` is the width of the view over its height.
float framing_distance(const struct show *show, const struct show_scene *scene, mat3 axes,
                       float aspect);

// How far from the camera's target the objects' outlines ever come.
float framing_reach(const struct show *show, const struct show_scene *scene);

// From the middle of an object's grid to its last copy.
void object_half_grid(const struct show_object *object, vec3 half);
