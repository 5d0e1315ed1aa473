#include "load/overlay/arrange.h"

#include <math.h>

#include "load/overlay/image.h"

#define LINE_LENGTH 36.0 // in ems: about 70 letters, beyond which lines are hard to follow
#define STACK_GAP 5.0    // percent; between stacks, where each may have a plate
#define PIECE_GAP 3.0    // percent; beside a logo, likewise
#define SHRINK_STEP 0.92

struct arrangement {
    struct pieces pieces;
    struct box picture;
    double scale;
    struct box stacks[9];
};

static bool piece_is_at(const struct piece *piece, unsigned anchor)
{
    return piece_is_stacked(piece) && piece->anchor == anchor;
}

void arrange_choose_anchors(struct pieces pieces, struct box picture, bool objects)
{
    bool loose[9] = {0}, fixed[9] = {0};
    pieces_each (piece, pieces) {
        objects |= piece->role == PIECE_SLIDE;
        if (piece->text)
            (piece->text->width.line ? fixed : loose)[piece->home] = true;
    }
    pieces_each (piece, pieces) {
        unsigned home = piece->home;
        bool drops = objects && picture.height > picture.width && piece_is_stacked(piece) &&
                     (home == CONFIG_LEFT || home == CONFIG_RIGHT) && loose[home] && !fixed[home];
        piece->anchor = drops ? home + 3 : home;
    }
}

// A margin that lifts a centred caption off the bottom should not also narrow it.
static int side_margin(const struct piece *piece, struct box picture)
{
    int margin = piece_margin(piece, picture);
    return piece->anchor % 3 == 1 ? MIN(margin, (int)box_percent(picture, PIECE_MARGIN)) : margin;
}

// An upright picture has height to spare, and a caption at its very foot looks lost.
static int end_margin(const struct piece *piece, struct box picture)
{
    bool given = piece->text ? piece->text->margin.line : piece->image->margin.line;
    return given ? piece_margin(piece, picture) : (int)lround(picture.height * PIECE_MARGIN / 100);
}

static void caption_measure(struct piece *piece, const struct arrangement *arrangement, int limit)
{
    const struct config_text *text = piece->text;
    struct box picture = arrangement->picture;
    double em = box_percent(picture, piece->size * arrangement->scale);
    bool plated = text->background.line && text->background.value[3] > 0;
    piece->padding = plated ? (int)lround(fmin(0.6 * em, box_percent(picture, 4))) : 0;

    // Text that has to shrink may first use longer lines.
    double width = LINE_LENGTH * box_percent(picture, piece->size) + 2 * piece->padding;
    if (text->width.line)
        width = picture.width * (double)text->width.value / 100;
    else if (piece->anchor == CONFIG_LEFT || piece->anchor == CONFIG_RIGHT)
        width = fmin(width, picture.width * (picture.width > picture.height ? 0.34 : 0.42));
    limit = MIN(limit, (int)lround(width));

    // With no size given, a long caption above or below the objects leaves them most of the height.
    bool yields = !text->size.line && piece->anchor / 3 != 1;
    do {
        caption_set(&piece->caption, em, limit - 2 * piece->padding, !text->width.line);
        em *= SHRINK_STEP;
    } while (yields && piece->caption.height > picture.height / 3 &&
             em >= box_percent(picture, ARRANGE_SMALL_TYPE));
    piece->box.width = MAX(piece->caption.width + 2 * piece->padding, text->width.line ? limit : 0);
    piece->box.height = piece->caption.height + 2 * piece->padding;
}

// Sizes the pieces of a stack to `room`, and returns how much they take. At the left and right,
// both count from the picture's edge.
static int stack_measure(struct arrangement *arrangement, unsigned anchor, int room)
{
    struct box picture = arrangement->picture;
    size_t count = 0;
    pieces_each (piece, arrangement->pieces)
        count += piece_is_at(piece, anchor);
    int taken = 0;
    pieces_each (piece, arrangement->pieces) {
        if (!piece_is_at(piece, anchor))
            continue;
        int margin = side_margin(piece, picture), outside = anchor % 3 == 1 ? 0 : margin;
        int far_margin = MIN(margin, (int)box_percent(picture, PIECE_MARGIN));
        if (piece->text)
            caption_measure(piece, arrangement,
                            MIN(room - outside, picture.width - margin - far_margin));
        else
            image_measure(piece, picture, count > 1 ? arrangement->scale : 1);
        taken = MAX(taken, outside + piece->box.width);
    }
    return taken;
}

// Shares the width between the three stacks of a row. Each may have what the others do not need.
static void row_measure(struct arrangement *arrangement, unsigned left)
{
    unsigned center = left + 1, right = left + 2;
    int width = arrangement->picture.width, gap = (int)box_percent(arrangement->picture, STACK_GAP);
    int needs[3];
    for (unsigned column = 0; column < 3; column++)
        needs[column] = stack_measure(arrangement, left + column, width);

    // Each is offered a fair share first, and then what is really left: an image cannot yield.
    int least = width / 4;
    if (needs[1] && (needs[0] || needs[2])) {
        int side = MIN(MAX(needs[0], needs[2]) + gap, width / 3);
        int middle = stack_measure(arrangement, center, width - 2 * side);
        int room = MAX((width - middle) / 2 - gap, least);
        needs[0] = stack_measure(arrangement, left, room);
        needs[2] = stack_measure(arrangement, right, room);
        side = MAX(needs[0], needs[2]);
        if (side > room)
            stack_measure(arrangement, center, MAX(width - 2 * (side + gap), least));
    } else if (needs[0] && needs[2] && needs[0] + gap + needs[2] > width) {
        int room = width - gap - MIN(needs[2], (width - gap) / 2);
        int taken = stack_measure(arrangement, left, room);
        taken = stack_measure(arrangement, right, MAX(width - gap - taken, least));
        stack_measure(arrangement, left, MIN(room, MAX(width - gap - taken, least)));
    }
}

static int gap_between(const struct piece *a, const struct piece *b,
                       const struct arrangement *arrangement)
{
    double gap = box_percent(arrangement->picture, PIECE_GAP * arrangement->scale);
    if (a->padding && b->padding)
        gap /= 3;
    else if (a->text && b->text && !a->padding && !b->padding)
        gap = 0.4 * fmin(a->caption.em, b->caption.em) + 0.15 * fmax(a->caption.em, b->caption.em);
    return (int)lround(gap);
}

// Stacks read downwards in the file's order, and no piece is nearer its edge than its margin.
static void stack_place(struct arrangement *arrangement, unsigned anchor)
{
    struct box picture = arrangement->picture;
    struct pieces pieces = arrangement->pieces;
    bool upwards = anchor / 3 == 2;
    const struct piece *previous = NULL;
    struct box stack = {0};
    int depth = 0;
    for (size_t i = 0; i < pieces.count; i++) {
        struct piece *piece = &pieces.items[upwards ? pieces.count - 1 - i : i];
        if (!piece_is_at(piece, anchor))
            continue;
        depth += previous ? gap_between(previous, piece, arrangement) : 0;
        depth = MAX(depth, anchor / 3 == 1 ? 0 : end_margin(piece, picture));
        struct box room = box_grow(picture, -side_margin(piece, picture));
        piece->box.x = box_anchor(room, piece->box.width, 0, anchor).x;
        piece->box.y = upwards ? picture.height - depth - piece->box.height : depth;
        depth += piece->box.height;
        stack = box_unite(stack, piece->box);
        previous = piece;
    }
    arrangement->stacks[anchor] = stack;
}

// Centres a stack of the middle row, or moves it as far as those above and below require.
static void stack_center(struct arrangement *arrangement, unsigned anchor)
{
    struct box *stack = &arrangement->stacks[anchor], picture = arrangement->picture;
    struct box column = {stack->x, 0, stack->width, picture.height};
    int gap = (int)box_percent(picture, STACK_GAP), top = 0, bottom = picture.height;
    for (unsigned i = 0; i < 3; i++) {
        if (box_overlaps(column, arrangement->stacks[CONFIG_TOP_LEFT + i]))
            top = MAX(top, box_bottom(arrangement->stacks[CONFIG_TOP_LEFT + i]) + gap);
        if (box_overlaps(column, arrangement->stacks[CONFIG_BOTTOM_LEFT + i]))
            bottom = MIN(bottom, arrangement->stacks[CONFIG_BOTTOM_LEFT + i].y - gap);
    }
    stack->y = (picture.height - stack->height) / 2;
    if (stack->height <= bottom - top)
        stack->y = MAX(top, MIN(stack->y, bottom - stack->height));
    pieces_each (piece, arrangement->pieces)
        if (piece_is_at(piece, anchor))
            piece->box.y += stack->y;
}

static bool piece_fits(const struct piece *piece, const struct arrangement *arrangement)
{
    struct box picture = arrangement->picture, box = piece->box;
    int edge = MIN(piece_margin(piece, picture), (int)box_percent(picture, PIECE_MARGIN));
    if (box.x < 0 || box_right(box) > picture.width || box.y < edge ||
        box_bottom(box) > picture.height - edge)
        return false;
    for (const struct piece *other = arrangement->pieces.items; other < piece; other++)
        if (piece->text && other->text && box_overlaps(box, other->box))
            return false;
    return true;
}

static bool arrangement_try(struct arrangement *arrangement)
{
    for (unsigned left = 0; left < 9; left += 3)
        row_measure(arrangement, left);
    for (unsigned anchor = 0; anchor < 9; anchor++)
        stack_place(arrangement, anchor);
    for (unsigned anchor = CONFIG_LEFT; anchor <= CONFIG_RIGHT; anchor++)
        stack_center(arrangement, anchor);
    pieces_each (piece, arrangement->pieces)
        if (piece_is_stacked(piece) && !piece_fits(piece, arrangement))
            return false;
    return true;
}

bool arrange_stacks(struct pieces pieces, struct box picture, double *scale)
{
    double smallest = 100;
    pieces_each (piece, pieces)
        if (piece->text)
            smallest = fmin(smallest, piece->size);
    struct arrangement arrangement = {.pieces = pieces, .picture = picture, .scale = 1};
    bool fits;
    while (!(fits = arrangement_try(&arrangement)) &&
           smallest * arrangement.scale * SHRINK_STEP >= ARRANGE_SMALLEST_TYPE)
        arrangement.scale *= SHRINK_STEP;
    *scale = arrangement.scale;
    return fits;
}
