// A scene of the config as a scene of the show.
#pragma once

#include "load/geometry.h"

enum {
    SCENE_PRIMITIVE_LIMIT = 100 * 1000 * 1000, // triangles, lines and points, with all copies
};

// Adds its objects and fills in the record, or reports why not.
void scene_build(struct show_scene *record, const struct config_scene *scene, struct load *load,
                 struct geometries *geometries, struct report *report);
