#include "load/overlay/text.h"

#include <math.h>

// Percentages of the picture's shorter side.
#define HEADING_SIZE 5.0
#define BODY_SIZE 3.3

enum {
    HEADING_CHARACTERS = 80
};

// The piece that comes next in the same stack, or NULL.
static struct piece *stack_next(struct pieces pieces, const struct piece *after)
{
    pieces_each (piece, pieces)
        if (piece > after && piece_is_stacked(piece) && piece->anchor == after->anchor)
            return piece;
    return NULL;
}

void text_choose_type(struct pieces pieces)
{
    bool opened[9] = {0};
    pieces_each (piece, pieces) {
        const struct config_text *text = piece->text;
        if (!text)
            continue;
        bool heading = !opened[piece->anchor] && pango_layout_get_character_count(
                                                     piece->caption.layout) <= HEADING_CHARACTERS;
        opened[piece->anchor] = true;
        piece->size = text->size.line ? text->size.value : heading ? HEADING_SIZE : BODY_SIZE;
        const struct piece *next = stack_next(pieces, piece);
        if (heading && next && next->text && !text->font.line && !text->size.line)
            pango_font_description_set_weight(piece->caption.font, PANGO_WEIGHT_BOLD);
    }
}

// A caption with a background of its own stands alone.
static struct piece *run_next(struct pieces pieces, const struct piece *after)
{
    struct piece *next = after->text->background.line ? NULL : stack_next(pieces, after);
    return next && next->text && !next->text->background.line ? next : NULL;
}

static unsigned text_column(const struct piece *piece)
{
    return piece->text->align.line ? piece->text->align.value : piece->anchor % 3;
}

static void run_draw(const struct ground *ground, const struct piece *first, struct load *load)
{
    struct box picture = ground->picture, box = {0};
    const float *given_ink = NULL;
    for (const struct piece *piece = first; piece; piece = run_next(ground->pieces, piece)) {
        box = box_unite(box, piece->box);
        if (!given_ink && piece->text->color.line)
            given_ink = piece->text->color.value;
    }
    float chosen[4];
    const float *plate = first->text->background.line ? first->text->background.value : chosen;
    struct box outer = box_grow(box, (int)ceil(box_percent(picture, PLATE_PADDING)));
    if (plate == chosen)
        contrast_choose_plate(ground, box, given_ink, chosen);

    struct sheet sheet;
    sheet_init(&sheet, box_intersect(outer, picture));
    // A plate that reaches the edge of the picture is a band, and has square corners.
    bool rounded = piece_margin(first, picture) > 0;
    if (plate[3] > 0)
        sheet_paint_plate(&sheet, plate == chosen ? outer : box,
                          rounded ? box_percent(picture, PLATE_RADIUS) : 0, plate);
    const float *ink = contrast_choose_ink(ground, box, plate);
    for (const struct piece *piece = first; piece; piece = run_next(ground->pieces, piece)) {
        struct box inner = box_grow(piece->box, -piece->padding);
        inner.y += piece->padding / 8; // the eye centres the capitals, and not the descenders
        caption_draw(&piece->caption, &sheet, inner, text_column(piece),
                     piece->text->color.line ? piece->text->color.value : ink);
    }
    sheet_add_overlays(&sheet, false, load);
    sheet_finish(&sheet);
}

void text_draw(const struct ground *ground, struct load *load)
{
    const struct piece *joined[9] = {0}; // the next caption of a run that is already drawn
    pieces_each (piece, ground->pieces) {
        if (!piece->text)
            continue;
        if (piece != joined[piece->anchor])
            run_draw(ground, piece, load);
        joined[piece->anchor] = run_next(ground->pieces, piece);
    }
}
