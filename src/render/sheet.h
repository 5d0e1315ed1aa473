// The flat layers of a picture: its background, text and images, and the scene that is fading out.
#pragma once

#include "render/painter.h"

// Makes what the scene's layers need, so that drawing them cannot fail.
bool sheet_prepare(struct gpu *gpu, const struct show *show, uint32_t scene, struct error *error);

// Clears the painter's area, with its depth, to the scene's background.
void sheet_draw_background(const struct painter *painter);

// Draws those of the layout's overlays that reach into the painter's area.
void sheet_draw_overlays(const struct painter *painter, bool behind);

// Lays a copy of a whole earlier picture over this one.
void sheet_draw_copy(struct gpu *gpu, GLuint texture, float opacity);
