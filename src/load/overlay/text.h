// [text]: its default type, and its pixels.
#pragma once

#include "load/overlay/contrast.h"

// Chooses the size of each caption that gives none. A short one that opens a stack is its heading.
void text_choose_type(struct pieces pieces);

// Adds the overlays of every caption. Those that follow each other in a stack share a plate.
void text_draw(const struct ground *ground, struct load *load);
