// Pixels with premultiplied alpha on their way to being overlays.
#pragma once

#include "base/memory.h"
#include "load/load.h"
#include "load/overlay/box.h"

struct sheet {
    struct box box; // where it lies in the picture
    uint8_t *pixels;
};

// Starts clear.
void sheet_init(struct sheet *sheet, struct box box);
void sheet_finish(struct sheet *sheet);

// Paints an sRGB colour through `mask`, which has a byte for each pixel of the sheet.
void sheet_paint(struct sheet *sheet, const uint8_t *mask, const float color[4]);

// Paints a rectangle with rounded corners.
void sheet_paint_plate(struct sheet *sheet, struct box plate, double radius, const float color[4]);

// Adds the sheet as overlays: tiles that the GPU can take, each trimmed to what is not clear.
struct show_range sheet_add_overlays(const struct sheet *sheet, bool behind, struct load *load);
