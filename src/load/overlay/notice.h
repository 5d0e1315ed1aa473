// The caption that tells an installer the device's name, its address and what went wrong.
#pragma once

#include "load/overlay/caption.h"

// The first line is the heading. Text of any length is taken, and its end says if some is left out.
void notice_init(struct caption *notice, PangoContext *context, PangoFontDescription *font,
                 const char *text);

// Sets it to fit the picture, at an enum config_anchor, and returns the box of its plate.
struct box notice_place(struct caption *notice, struct box picture, unsigned anchor);

void notice_draw(const struct caption *notice, struct box box, struct box picture,
                 struct load *load);
