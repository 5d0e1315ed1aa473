// Facts about a scene that decide how it is best drawn.
#pragma once

#include "show/show.h"

// Whether its picture changes with time.
bool scene_moves(const struct show *show, uint32_t scene);
bool object_moves(const struct show *show, const struct show_object *object);

bool scene_needs_depth(const struct show *show, uint32_t scene);

// Whether any scene of its playlist does.
bool display_needs_depth(const struct show *show, const struct show_display *display);
