// A scene's [text] and [image] sections, as ready pixels for each size of picture.
#pragma once

#include "config/config.h"
#include "load/load.h"

// `notice` is a caption to lay over every scene, or NULL. Errors go to `report`, and files are
// named relative to its path. Fonts are not opened until there is text.
struct overlays *overlays_create(struct load *load, const char *notice, struct report *report);
void overlays_destroy(struct overlays *overlays);

// Returns the scene's layouts: none where it has nothing to lay out, or an error.
struct show_range overlays_add_scene(struct overlays *overlays, const struct config_scene *scene);
