#include "load/overlay/notice.h"

#include "load/overlay/piece.h"

// Percentages of the picture's shorter side.
#define SHORT_SIZE 4.2
#define LONG_SIZE 3.1
#define NOTICE_PADDING 3.0

enum {
    SHORT_CHARACTERS = 120,
    NOTICE_LINES = 16,
    NOTICE_CHARACTERS = 1600,
};

void notice_init(struct caption *notice, PangoContext *context, PangoFontDescription *font,
                 const char *text)
{
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(text, -1));
    const char *end = valid;
    for (int characters = 0, lines = 1; *end && characters < NOTICE_CHARACTERS; characters++) {
        if (*end == '\n' && lines++ == NOTICE_LINES)
            break;
        end = g_utf8_next_char(end);
    }
    g_autofree char *shown = g_strdup_printf("%.*s%s", (int)(end - valid), valid,
                                             *end ? "\n… and more than fits here" : "");
    caption_init(notice, context, font, shown);
    caption_embolden_first_line(notice);
}

struct box notice_place(struct caption *notice, struct box picture, unsigned anchor)
{
    struct box room = box_grow(picture, -(int)box_percent(picture, PIECE_MARGIN));
    int padding = (int)box_percent(picture, NOTICE_PADDING);
    bool brief = pango_layout_get_character_count(notice->layout) <= SHORT_CHARACTERS;
    double em = box_percent(picture, brief ? SHORT_SIZE : LONG_SIZE);
    do {
        caption_set(notice, em, room.width - 2 * padding, false);
        em *= 0.92;
    } while (notice->height > 0.7 * room.height && em >= 1);
    return box_anchor(room, notice->width + 2 * padding, notice->height + 2 * padding, anchor);
}

void notice_draw(const struct caption *notice, struct box box, struct box picture,
                 struct load *load)
{
    static const float plate[4] = {0.05f, 0.06f, 0.07f, 1}, ink[4] = {1, 1, 1, 1};
    struct sheet sheet;
    sheet_init(&sheet, box_intersect(box, picture));
    sheet_paint_plate(&sheet, box, box_percent(picture, PLATE_RADIUS), plate);
    caption_draw(notice, &sheet, box_grow(box, -(int)box_percent(picture, NOTICE_PADDING)), 0, ink);
    sheet_add_overlays(&sheet, false, load);
    sheet_finish(&sheet);
}
