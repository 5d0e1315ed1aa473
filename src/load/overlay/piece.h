// The captions and images of one scene while they are laid out.
#pragma once

#include "config/config.h"
#include "load/overlay/caption.h"
#include "load/picture/picture.h"
#include "load/sources.h"

// Percentages of the picture's shorter side.
#define PIECE_MARGIN 5.0
#define PLATE_PADDING 2.2
#define PLATE_RADIUS 1.0

enum piece_role {
    PIECE_CAPTION,
    PIECE_LOGO,  // stacks with the captions and logos at its anchor
    PIECE_PANEL, // an image that lies where it is put: behind, cropped, or in the centre
    PIECE_SLIDE, // an image in place of objects, which takes the room that they would have
};

enum {
    TONE_CELLS = 24
};

// The darkest and lightest relative luminance in some area. low > high where there is nothing.
struct tone {
    float low, high;
};

// What a caption would find beneath it, for each cell of a grid over an image.
struct tone_grid {
    struct tone tones[TONE_CELLS][TONE_CELLS];
    bool see_through[TONE_CELLS][TONE_CELLS];
};

struct piece {
    enum piece_role role;
    unsigned line, home; // `home` is the anchor that the config means
    unsigned anchor;     // for the size of picture in hand, as is the box
    struct box box;

    const struct config_text *text;
    struct caption caption;
    double size; // of its type, in percent
    int padding; // between the text and the edge of the box

    const struct config_image *image;
    struct source source;
    struct show_size natural;
    bool cover;
    struct tone_grid *tones; // once it is drawn
};

// In the order of the file.
struct pieces {
    struct piece *items;
    size_t count;
};

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define pieces_each(name, pieces) \
    for (struct piece *name = (pieces).items; name < (pieces).items + (pieces).count; name++)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool piece_is_stacked(const struct piece *piece)
{
    return piece->role == PIECE_CAPTION || piece->role == PIECE_LOGO;
}

static inline bool piece_is_behind(const struct piece *piece)
{
    return piece->image && piece->image->layer.value == CONFIG_BACK;
}

// In pixels.
static inline int piece_margin(const struct piece *piece, struct box picture)
{
    const struct setting_number *margin =
        piece->text ? &piece->text->margin : &piece->image->margin;
    double usual = piece->cover || piece_is_behind(piece) ? 0 : PIECE_MARGIN;
    return (int)(box_percent(picture, margin->line ? margin->value : usual) + 0.5);
}
