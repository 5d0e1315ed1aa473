#include "load/overlay/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "load/picture/picture.h"

void sheet_init(struct sheet *sheet, struct box box)
{
    if (box_is_empty(box))
        box = (struct box){0};
    *sheet = (struct sheet){box, memory_allocate((size_t)box.height, (size_t)box.width * 4)};
}

void sheet_finish(struct sheet *sheet)
{
    free(sheet->pixels);
    *sheet = (struct sheet){0};
}

static uint8_t *sheet_pixel(const struct sheet *sheet, int x, int y)
{
    return sheet->pixels +
           4 * ((size_t)(y - sheet->box.y) * (size_t)sheet->box.width + (size_t)(x - sheet->box.x));
}

static void pixel_paint(uint8_t *pixel, const float color[4], float coverage)
{
    float alpha = color[3] * coverage;
    for (int channel = 0; channel < 4; channel++) {
        float paint = channel < 3 ? color[channel] * 255 : 255;
        pixel[channel] = (uint8_t)(paint * alpha + (float)pixel[channel] * (1 - alpha) + 0.5f);
    }
}

void sheet_paint(struct sheet *sheet, const uint8_t *mask, const float color[4])
{
    size_t count = (size_t)sheet->box.width * (size_t)sheet->box.height;
    for (size_t i = 0; i < count; i++)
        if (mask[i])
            pixel_paint(sheet->pixels + 4 * i, color, (float)mask[i] / 255);
}

// How far the middle of a pixel lies into the rounded end of a side.
static double corner_depth(int pixel, int start, int length, double radius)
{
    return fabs(pixel + 0.5 - start - length / 2.0) - (length / 2.0 - radius);
}

void sheet_paint_plate(struct sheet *sheet, struct box plate, double radius, const float color[4])
{
    struct box area = box_intersect(plate, sheet->box);
    for (int y = area.y; y < box_bottom(area); y++) {
        double down = corner_depth(y, plate.y, plate.height, radius);
        for (int x = area.x; x < box_right(area); x++) {
            double across = down > 0 ? corner_depth(x, plate.x, plate.width, radius) : 0;
            double coverage = across > 0 ? fmin(radius + 0.5 - hypot(across, down), 1) : 1;
            if (coverage > 0)
                pixel_paint(sheet_pixel(sheet, x, y), color, (float)coverage);
        }
    }
}

static struct box sheet_find_ink(const struct sheet *sheet, struct box area)
{
    struct box ink = {0};
    for (int y = area.y; y < box_bottom(area); y++) {
        const uint8_t *alpha = sheet_pixel(sheet, area.x, y) + 3;
        size_t left = 0, right = (size_t)area.width;
        while (left < right && !alpha[4 * left])
            left++;
        while (left < right && !alpha[4 * (right - 1)])
            right--;
        ink = box_unite(ink, (struct box){area.x + (int)left, y, (int)(right - left), 1});
    }
    return ink;
}

static uint32_t sheet_add_texture(const struct sheet *sheet, struct box tile, struct load *load)
{
    struct show_size size = {(uint32_t)tile.width, (uint32_t)tile.height};
    if (tile.width == sheet->box.width)
        return texture_add_pixels(load, size, sheet_pixel(sheet, tile.x, tile.y));
    struct sheet copy;
    sheet_init(&copy, tile);
    for (int y = tile.y; y < box_bottom(tile); y++)
        memcpy(sheet_pixel(&copy, tile.x, y), sheet_pixel(sheet, tile.x, y),
               (size_t)tile.width * 4);
    uint32_t texture = texture_add_pixels(load, size, copy.pixels);
    sheet_finish(&copy);
    return texture;
}

struct show_range sheet_add_overlays(const struct sheet *sheet, bool behind, struct load *load)
{
    struct show_range range = {show_next_overlay(load->writer), 0};
    struct box ink = sheet_find_ink(sheet, sheet->box);
    int side = (int)MIN(load->target.max_texture, SHOW_SIZE_LIMIT);
    for (int y = ink.y; y < box_bottom(ink); y += side) {
        for (int x = ink.x; x < box_right(ink); x += side) {
            struct box tile = box_intersect(ink, (struct box){x, y, side, side});
            tile = sheet_find_ink(sheet, tile);
            if (box_is_empty(tile))
                continue;
            struct show_overlay overlay = {.texture = sheet_add_texture(sheet, tile, load),
                                           .behind = behind,
                                           .box = box_for_show(tile)};
            show_add_overlay(load->writer, &overlay);
            range.count++;
        }
    }
    return range;
}
