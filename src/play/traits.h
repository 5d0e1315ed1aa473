// Facts about a scene that decide how it is best drawn.
#pragma once

#include "show/show.h"

// Whether its picture changes with time.
bool scene_moves(const struct show *show, uint32_t scene);
bool object_moves(const struct show *show, const struct show_object *object);

bool scene_needs_depth(const struct show *show, uint32_t scene);

// Whether any scene of its playlist does.
bool display_needs_depth(const struct show *show, const struct show_display *display);

bool material_blends(const struct show_material *material);
bool material_is_custom(const struct show_material *material);

// The draw's sides, less what its vertex shader may undo.
enum show_sides draw_sides(const struct show *show, const struct show_draw *draw);

// Whether a blended draw may have opaque parts too, which must hide what lies behind them.
bool draw_has_solid_parts(const struct show *show, const struct show_draw *draw);
