#include "load/overlay/image.h"

#include <math.h>

#include "base/log.h"
#include "load/overlay/contrast.h"

// With no `width`, logos of every shape cover about the same area, and so look equally large.
#define LOGO_SIDE 15.0
#define LOGO_LONGEST 36.0

void image_choose_role(struct piece *piece, bool vacant)
{
    const struct config_image *image = piece->image;
    bool behind = piece_is_behind(piece);
    piece->cover =
        image->fit.line ? image->fit.value == CONFIG_COVER : behind && !image->width.line;
    piece->anchor = image->anchor.line                 ? image->anchor.value
                    : behind || piece->cover || vacant ? CONFIG_CENTER
                                                       : CONFIG_TOP_RIGHT;
    if (behind || piece->cover)
        piece->role = PIECE_PANEL;
    else if (piece->anchor != CONFIG_CENTER)
        piece->role = PIECE_LOGO;
    else
        piece->role = vacant && !image->width.line ? PIECE_SLIDE : PIECE_PANEL;
}

static int whole_pixels(double length)
{
    return (int)lround(fmax(length, 1));
}

static void image_contain(struct piece *piece, double width, double height)
{
    double scale = fmin(width / piece->natural.width, height / piece->natural.height);
    piece->box.width = whole_pixels(piece->natural.width * scale);
    piece->box.height = whole_pixels(piece->natural.height * scale);
}

// Inside the margins, and never empty.
static struct box image_room(const struct piece *piece, struct box picture)
{
    int most = (MIN(picture.width, picture.height) - 1) / 2;
    return box_grow(picture, -MIN(piece_margin(piece, picture), most));
}

static double image_width(const struct piece *piece, struct box picture)
{
    double width = picture.width;
    if (piece->image->width.line) {
        width *= piece->image->width.value / 100.0;
    } else if (!piece_is_behind(piece) && !piece->cover) {
        double shape = (double)piece->natural.width / piece->natural.height;
        width = box_percent(picture, fmin(LOGO_SIDE * sqrt(shape), LOGO_LONGEST * fmin(shape, 1)));
    }
    return fmin(width, image_room(piece, picture).width);
}

void image_measure(struct piece *piece, struct box picture, double scale)
{
    image_contain(piece, image_width(piece, picture) * scale,
                  image_room(piece, picture).height * scale);
}

void image_place_panel(struct piece *piece, struct box picture)
{
    struct box room = image_room(piece, picture);
    if (piece->cover)
        piece->box = (struct box){0, 0, whole_pixels(image_width(piece, picture)), room.height};
    else
        image_measure(piece, picture, 1);
    piece->box = box_anchor(room, piece->box.width, piece->box.height, piece->anchor);
}

void image_place_slide(struct piece *piece, struct box room)
{
    image_contain(piece, room.width, room.height);
    piece->box = box_anchor(room, piece->box.width, piece->box.height, CONFIG_CENTER);
}

// What `cover` keeps of the image: the part at its anchor.
static struct picture_window image_window(const struct piece *piece)
{
    struct picture_window window = PICTURE_WHOLE;
    if (!piece->cover)
        return window;
    double scales[2] = {(double)piece->box.width / piece->natural.width,
                        (double)piece->box.height / piece->natural.height};
    unsigned places[2] = {piece->anchor % 3, piece->anchor / 3};
    for (int axis = 0; axis < 2; axis++) {
        double share = scales[axis] / fmax(scales[0], scales[1]);
        window.low[axis] = (1 - share) * places[axis] / 2;
        window.high[axis] = window.low[axis] + share;
    }
    return window;
}

static void picture_premultiply(struct picture *picture)
{
    uint8_t *end = picture->pixels + (size_t)picture->width * picture->height * 4;
    for (uint8_t *pixel = picture->pixels; pixel < end; pixel += 4)
        for (int channel = 0; channel < 3 && pixel[3] < 255; channel++)
            pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255);
}

bool image_draw(struct piece *piece, struct memo *drawn, struct load *load, struct error *error)
{
    struct {
        struct show_range overlays;
        struct tone_grid tones;
    } result;
    struct {
        struct picture_window window;
        struct box box;
        uint64_t behind;
    } recipe = {image_window(piece), piece->box, piece_is_behind(piece)};
    struct hash key = memo_key(piece->source.data, piece->source.size, &recipe, sizeof recipe);

    if (memo_find(drawn, key, &result, sizeof result)) {
        for (uint32_t i = 0; i < result.overlays.count; i++)
            show_add_overlay(load->writer,
                             show_get_overlay(load->writer, result.overlays.first + i));
    } else {
        struct show_size size = {(uint32_t)piece->box.width, (uint32_t)piece->box.height};
        struct picture picture;
        const char *subject = log_set_subject(piece->source.path);
        bool decoded = photo_decode(piece->source.data, piece->source.size, recipe.window, size,
                                    &picture, error);
        log_set_subject(subject);
        if (!decoded)
            return false;
        tone_grid_measure(&result.tones, &picture);
        picture_premultiply(&picture);
        result.overlays =
            sheet_add_overlays(&(struct sheet){piece->box, picture.pixels}, recipe.behind, load);
        picture_finish(&picture);
        memo_add(drawn, key, &result, sizeof result);
    }
    free(piece->tones);
    piece->tones = memory_copy(&result.tones, 1, sizeof result.tones);
    return true;
}
