#include "load/overlay/caption.h"

#include <math.h>
#include <pango/pangoft2.h>
#include <string.h>

// Lines are spaced by these shares of the type's size. Fonts' own spacing differs so much between
// scripts that one Arabic word would push a Latin line's neighbours apart.
#define LEADING 1.36
#define HEAD_ROOM 0.8
#define FOOT_ROOM 0.24
#define INK_GAP 0.12

#define WORD_SHRINK 0.6 // how far the type may shrink to keep a word whole

enum {
    BALANCED_BREAKS = 3,
    MISSING_LISTED = 12,
};

static void caption_set_em(struct caption *caption, double em)
{
    caption->em = fmax(em, 1);
    pango_font_description_set_absolute_size(caption->font, caption->em * PANGO_SCALE);
    pango_layout_set_font_description(caption->layout, caption->font);
}

void caption_init(struct caption *caption, PangoContext *context, PangoFontDescription *font,
                  const char *text)
{
    *caption = (struct caption){.layout = pango_layout_new(context), .font = font};
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    // Pango's tab stops would tear a centred line apart.
    pango_layout_set_text(caption->layout, g_strdelimit(valid, "\t", ' '), -1);
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    pango_layout_set_attributes(caption->layout, attributes);
    caption_set_em(caption, 16);
}

void caption_finish(struct caption *caption)
{
    g_clear_object(&caption->layout);
    pango_font_description_free(caption->font);
    free(caption->lines.items);
    *caption = (struct caption){0};
}

void caption_embolden_first_line(struct caption *caption)
{
    PangoAttribute *bold = pango_attr_weight_new(PANGO_WEIGHT_BOLD);
    bold->end_index = (guint)strcspn(pango_layout_get_text(caption->layout), "\n");
    g_autoptr(PangoAttrList) attributes =
        pango_attr_list_copy(pango_layout_get_attributes(caption->layout));
    pango_attr_list_insert(attributes, bold);
    pango_layout_set_attributes(caption->layout, attributes);
}

static void list_missing(GString *list, unsigned *count, gunichar character)
{
    g_autofree char *code = g_strdup_printf("(U+%04X)", character);
    if (*count > MISSING_LISTED || strstr(list->str, code))
        return;
    if (++*count > MISSING_LISTED) {
        g_string_append(list, " and more");
        return;
    }
    g_string_append(list, *count > 1 ? ", " : "");
    if (!g_unichar_iscntrl(character))
        g_string_append_c(g_string_append_unichar(list, character), ' ');
    g_string_append(list, code);
}

char *caption_find_missing(struct caption *caption)
{
    GString *list = g_string_new("");
    unsigned count = 0;
    for (GSList *line = pango_layout_get_lines_readonly(caption->layout); line; line = line->next) {
        for (GSList *run = ((PangoLayoutLine *)line->data)->runs; run; run = run->next) {
            const PangoGlyphString *glyphs = ((PangoGlyphItem *)run->data)->glyphs;
            for (int i = 0; i < glyphs->num_glyphs; i++) {
                PangoGlyph glyph = glyphs->glyphs[i].glyph;
                if (glyph != PANGO_GLYPH_EMPTY && (glyph & PANGO_GLYPH_UNKNOWN_FLAG))
                    list_missing(list, &count, glyph & ~PANGO_GLYPH_UNKNOWN_FLAG);
            }
        }
    }
    return g_string_free(list, count == 0);
}

// Wraps at `limit`, and returns the width of the widest line.
static int caption_wrap(struct caption *caption, int limit)
{
    pango_layout_set_width(caption->layout, limit * PANGO_SCALE);
    int widest = 0;
    for (GSList *line = pango_layout_get_lines_readonly(caption->layout); line; line = line->next) {
        PangoRectangle logical;
        pango_layout_line_get_pixel_extents(line->data, NULL, &logical);
        widest = MAX(widest, logical.width);
    }
    return widest;
}

static int caption_count_breaks(const struct caption *caption)
{
    int breaks = 0;
    for (GSList *line = pango_layout_get_lines_readonly(caption->layout); line; line = line->next)
        breaks += !pango_layout_line_is_paragraph_start(line->data);
    return breaks;
}

// Finds the narrowest width that takes no more lines, so that no word is left alone on the last.
static void caption_balance(struct caption *caption, int limit)
{
    int breaks = caption_count_breaks(caption);
    if (breaks == 0 || breaks > BALANCED_BREAKS)
        return;
    int low = limit / 2, high = limit;
    while (high - low > caption->em / 2 + 1) {
        int middle = (low + high) / 2;
        if (caption_wrap(caption, middle) <= middle && caption_count_breaks(caption) == breaks)
            high = middle;
        else
            low = middle;
    }
    caption_wrap(caption, high);
}

static void caption_place_lines(struct caption *caption)
{
    double em = caption->em;
    int baseline = 0, descent = 0;
    caption->lines.count = 0;
    caption->width = 0;
    for (GSList *item = pango_layout_get_lines_readonly(caption->layout); item; item = item->next) {
        PangoRectangle ink, logical;
        pango_layout_line_get_pixel_extents(item->data, &ink, &logical);
        if (caption->lines.count == 0)
            baseline = (int)lround(fmax(HEAD_ROOM * em, -ink.y));
        else
            baseline += (int)lround(fmax(LEADING * em, descent + INK_GAP * em - ink.y));
        descent = ink.y + ink.height;
        int left = MIN(ink.x, logical.x);
        int width = MAX(ink.x + ink.width, logical.x + logical.width) - left;
        *array_add(&caption->lines) = (struct caption_line){item->data, -left, width, baseline};
        caption->width = MAX(caption->width, width);
    }
    caption->height = baseline + (int)lround(fmax(FOOT_ROOM * em, descent));
}

void caption_set(struct caption *caption, double em, int limit, bool balance)
{
    limit = MAX(limit, 1);
    pango_layout_set_wrap(caption->layout, PANGO_WRAP_WORD);
    caption_set_em(caption, em);
    int widest = caption_wrap(caption, limit);
    if (widest > limit && limit >= WORD_SHRINK * widest) {
        caption_set_em(caption, 0.97 * em * limit / widest);
        widest = caption_wrap(caption, limit);
    }
    if (widest > limit)
        pango_layout_set_wrap(caption->layout, PANGO_WRAP_WORD_CHAR);
    else if (balance)
        caption_balance(caption, limit);
    caption_place_lines(caption);
}

void caption_draw(const struct caption *caption, struct sheet *sheet, struct box box,
                  unsigned column, const float color[4])
{
    FT_Bitmap mask = {
        .rows = (unsigned)sheet->box.height,
        .width = (unsigned)sheet->box.width,
        .pitch = sheet->box.width,
        .buffer = memory_allocate((size_t)sheet->box.height, (size_t)sheet->box.width),
        .num_grays = 256,
        .pixel_mode = FT_PIXEL_MODE_GRAY,
    };
    for (size_t i = 0; i < caption->lines.count; i++) {
        const struct caption_line *line = &caption->lines.items[i];
        int x = box_anchor(box, line->width, 0, column).x + line->origin;
        pango_ft2_render_layout_line(&mask, line->line, x - sheet->box.x,
                                     box.y + line->baseline - sheet->box.y);
    }
    sheet_paint(sheet, mask.buffer, color);
    free(mask.buffer);
}
