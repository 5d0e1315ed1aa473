// One piece of text: shaped, broken into lines, and drawn.
#pragma once

#include <pango/pango.h>

#include "load/overlay/sheet.h"

struct caption_line {
    PangoLayoutLine *line;
    int origin, width; // `origin` is from the line's left edge to where its drawing starts
    int baseline;      // from the top of the caption
};

struct caption {
    PangoLayout *layout;
    PangoFontDescription *font;
    // These follow from caption_set, and are in pixels.
    double em;
    int width, height;
    ARRAY(struct caption_line) lines;
};

// Takes over `font`. The text is never markup; bytes that are not UTF-8 show as U+FFFD.
void caption_init(struct caption *caption, PangoContext *context, PangoFontDescription *font,
                  const char *text);
void caption_finish(struct caption *caption);

void caption_embolden_first_line(struct caption *caption);

// Lists the characters that no font has, as "字 (U+5B57), ...", or returns NULL. g_free it.
char *caption_find_missing(struct caption *caption);

// Sets the text `em` pixels high, in lines no wider than `limit`. It is set a little smaller where
// that saves breaking a word. With `balance`, a few wrapped lines are made about equally long.
void caption_set(struct caption *caption, double em, int limit, bool balance);

// Draws it at the top of `box`, each line at the left (column 0), centre (1) or right (2).
void caption_draw(const struct caption *caption, struct sheet *sheet, struct box box,
                  unsigned column, const float color[4]);
