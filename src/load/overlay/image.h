// [image]: its role, its size and its pixels.
#pragma once

#include "load/overlay/piece.h"
#include "load/picture/memo.h"

// Chooses the role, anchor and fit that the section leaves open. `vacant` says that the scene has
// neither an object nor, so far, a slide.
void image_choose_role(struct piece *piece, bool vacant);

// Gives the box its size, keeping the image's shape, to fit a picture times `scale`.
void image_measure(struct piece *piece, struct box picture, double scale);

void image_place_panel(struct piece *piece, struct box picture);
void image_place_slide(struct piece *piece, struct box room);

// Adds its overlays and fills in its tones. `drawn` saves decoding one image for many scenes.
bool image_draw(struct piece *piece, struct memo *drawn, struct load *load, struct error *error);
