#include "load/overlay/overlay.h"

#include "base/log.h"
#include "load/overlay/arrange.h"
#include "load/overlay/fonts.h"
#include "load/overlay/image.h"
#include "load/overlay/notice.h"
#include "load/overlay/text.h"

#define CLEARANCE 2.5 // percent; between the objects' room and a caption, and then the edge too

enum {
    PIECE_LIMIT = 100,      // in one scene
    TEXT_LIMIT = 10000,     // characters in one scene
    FILE_LIMIT = 256 << 20, // bytes
    THUMBNAIL_SIDE = 200, // on a smaller picture, text that does not fit is no fault of the config
};

struct overlays {
    struct load *load;
    struct report *report;
    struct fonts *fonts;   // NULL until there is text
    struct caption notice; // its layout is NULL where there is none
    struct memo images;
};

struct overlays *overlays_create(struct load *load, const char *notice, struct report *report)
{
    struct overlays *overlays = memory_allocate(1, sizeof *overlays);
    *overlays = (struct overlays){.load = load, .report = report};
    if (!notice || !*notice)
        return overlays;
    struct error error;
    bool found;
    overlays->fonts = fonts_create(&error);
    if (overlays->fonts)
        notice_init(&overlays->notice, fonts_context(overlays->fonts),
                    fonts_find(overlays->fonts, NULL, &found), notice);
    else
        log_warning("cannot show the notice: %s", error.text);
    return overlays;
}

void overlays_destroy(struct overlays *overlays)
{
    if (!overlays)
        return;
    caption_finish(&overlays->notice);
    fonts_destroy(overlays->fonts);
    memo_finish(&overlays->images);
    free(overlays);
}

static bool overlays_read(struct overlays *overlays, const char *key,
                          const struct setting_text *name, struct source *source)
{
    struct error error;
    return sources_read(overlays->load->sources, overlays->report->path, name->value, FILE_LIMIT,
                        source, &error) ||
           report_add(overlays->report, name->line, "%s: %s", key, error.text);
}

static PangoFontDescription *overlays_open_font(struct overlays *overlays,
                                                const struct setting_text *name)
{
    if (!name->value || !font_is_file(name->value)) {
        bool found;
        PangoFontDescription *font = fonts_find(overlays->fonts, name->value, &found);
        if (!found)
            report_warn(
                overlays->report, name->line,
                "font: \"%s\" is not installed, so the default font is used; name a family "
                "and style such as \"serif bold\", or a .ttf or .otf file beside the config",
                name->value);
        return font;
    }
    struct source source;
    struct error error;
    if (!overlays_read(overlays, "font", name, &source))
        return NULL;
    PangoFontDescription *font = fonts_add_file(overlays->fonts, source.data, source.size, &error);
    if (!font)
        report_add(overlays->report, name->line, "font: %s: %s", name->value, error.text);
    source_finish(&source);
    return font;
}

static bool overlays_open_text(struct overlays *overlays, struct piece *piece)
{
    const struct config_text *text = piece->text;
    struct error error;
    if (!overlays->fonts && !(overlays->fonts = fonts_create(&error)))
        return report_add(overlays->report, text->text.line, "text: %s", error.text);
    PangoFontDescription *font = overlays_open_font(overlays, &text->font);
    if (!font)
        return false;
    piece->anchor = text->anchor.value;
    caption_init(&piece->caption, fonts_context(overlays->fonts), font, text->text.value);
    g_autofree char *missing = caption_find_missing(&piece->caption);
    if (missing)
        report_warn(overlays->report, text->text.line,
                    "text: no font has %s, which will show as boxes; put a font that has them "
                    "beside the config, and name its file in \"font\"",
                    missing);
    return true;
}

static bool overlays_fail_image(struct overlays *overlays, const struct piece *piece,
                                const struct error *error)
{
    const struct setting_text *file = &piece->image->file;
    return report_add(overlays->report, file->line, "file: %s: %s", file->value, error->text);
}

static bool overlays_open_image(struct overlays *overlays, struct piece *piece)
{
    struct error error;
    return overlays_read(overlays, "file", &piece->image->file, &piece->source) &&
           (photo_measure(piece->source.data, piece->source.size, &piece->natural, &error) ||
            overlays_fail_image(overlays, piece, &error));
}

static int piece_compare(const void *a, const void *b)
{
    unsigned first = ((const struct piece *)a)->line, second = ((const struct piece *)b)->line;
    return (first > second) - (first < second);
}

static struct pieces pieces_gather(const struct config_scene *scene)
{
    struct pieces pieces = {
        memory_allocate(scene->texts.count + scene->images.count, sizeof(struct piece)), 0};
    for (size_t i = 0; i < scene->texts.count; i++) {
        const struct config_text *text = scene->texts.items[i];
        if (text->text.value && *text->text.value)
            pieces.items[pieces.count++] = (struct piece){.text = text, .line = text->section.line};
    }
    for (size_t i = 0; i < scene->images.count; i++) {
        const struct config_image *image = scene->images.items[i];
        if (image->file.value) // the config reader has reported those without
            pieces.items[pieces.count++] =
                (struct piece){.image = image, .line = image->section.line};
    }
    qsort(pieces.items, pieces.count, sizeof(struct piece), piece_compare);
    return pieces;
}

static bool overlays_check_limits(struct overlays *overlays, struct pieces pieces)
{
    if (pieces.count > PIECE_LIMIT)
        return report_add(overlays->report, pieces.items[PIECE_LIMIT].line,
                          "a scene may have %d [text] and [image] sections; start a new [scene]",
                          PIECE_LIMIT);
    long characters = 0;
    pieces_each (piece, pieces) {
        characters += piece->text ? g_utf8_strlen(piece->text->text.value, -1) : 0;
        if (characters > TEXT_LIMIT)
            return report_add(overlays->report, piece->line,
                              "a scene may have %d characters of text; share it among several",
                              TEXT_LIMIT);
    }
    return true;
}

static bool overlays_open(struct overlays *overlays, struct pieces pieces, bool vacant)
{
    bool good = true;
    pieces_each (piece, pieces) {
        if (piece->text) {
            good &= overlays_open_text(overlays, piece);
            continue;
        }
        good &= overlays_open_image(overlays, piece);
        image_choose_role(piece, vacant);
        vacant &= piece->role != PIECE_SLIDE;
    }
    pieces_each (piece, pieces)
        piece->home = piece->anchor;
    if (good)
        text_choose_type(pieces);
    return good;
}

static bool overlays_arrange(struct overlays *overlays, struct pieces pieces, struct box picture)
{
    double scale;
    bool fits = arrange_stacks(pieces, picture, &scale);
    const struct piece *tallest = NULL;
    bool noticeable = !fits;
    pieces_each (piece, pieces) {
        if (piece->role == PIECE_PANEL)
            image_place_panel(piece, picture);
        if (piece_is_stacked(piece) && (!tallest || (piece->text && !tallest->text) ||
                                        (piece->text && piece->box.height > tallest->box.height)))
            tallest = piece;
        noticeable |=
            piece->text && (piece->text->size.line || piece->size * scale < ARRANGE_SMALL_TYPE);
    }
    if (!tallest || (fits && (scale == 1 || !noticeable)))
        return true;
    const char *advice = "shorten it, share it among several scenes, or change its size, width or "
                         "margin";
    if (!fits && MIN(picture.width, picture.height) >= THUMBNAIL_SIDE)
        return report_add(overlays->report, tallest->line,
                          "this does not fit a %dx%d picture at any size that can be read; %s",
                          picture.width, picture.height, advice);
    report_warn(overlays->report, tallest->line,
                "this does not fit a %dx%d picture, so it is drawn at %.0f%% of its size%s; %s",
                picture.width, picture.height, 100 * scale, fits ? "" : " and cut off", advice);
    return true;
}

// Objects keep clear of all that lies in front, but for what was put in the centre on purpose.
static struct box pieces_find_clear(struct pieces pieces, struct box picture, struct box notice)
{
    struct box taken[10] = {[9] = notice}, obstacles[10];
    pieces_each (piece, pieces)
        if (!piece_is_behind(piece) && piece->anchor != CONFIG_CENTER)
            taken[piece->anchor] = box_unite(taken[piece->anchor], piece->box);
    size_t count = 0;
    for (size_t i = 0; i < LENGTH(taken); i++)
        if (!box_is_empty(taken[i]))
            obstacles[count++] = box_grow(taken[i], (int)box_percent(picture, CLEARANCE));
    if (count == 0)
        return picture;
    return box_intersect(arrange_find_clear(picture, obstacles, count),
                         box_grow(picture, -(int)box_percent(picture, CLEARANCE)));
}

// A slide alone fills the picture. Beside captions it has a margin like theirs.
static struct box slide_room(const struct piece *slide, struct box picture, struct box clear)
{
    bool alone = clear.width == picture.width && clear.height == picture.height;
    int margin = alone && !slide->image->margin.line ? 0 : piece_margin(slide, picture);
    struct box room = box_intersect(clear, box_grow(picture, -margin));
    return box_is_empty(room) ? clear : room;
}

static struct box scene_find_objects(const struct config_scene *scene, struct box picture,
                                     struct box clear)
{
    const struct config_camera *camera = scene->camera;
    if (scene->objects.count == 0)
        return (struct box){0};
    return camera->eye.line || camera->projection.value == CONFIG_NO_PROJECTION ? picture : clear;
}

static bool overlays_add_layout(struct overlays *overlays, const struct config_scene *scene,
                                struct pieces pieces, struct show_size size)
{
    struct load *load = overlays->load;
    struct box picture = {0, 0, (int)size.width, (int)size.height}, notice = {0};
    arrange_choose_anchors(pieces, picture, scene->objects.count > 0);
    if (!overlays_arrange(overlays, pieces, picture))
        return false;
    if (overlays->notice.layout)
        notice = notice_place(&overlays->notice, picture,
                              scene->texts.count ? CONFIG_TOP : CONFIG_BOTTOM);
    struct box clear = pieces_find_clear(pieces, picture, notice);

    uint32_t first = show_next_overlay(load->writer);
    pieces_each (piece, pieces) {
        struct error error;
        if (piece->role == PIECE_SLIDE)
            image_place_slide(piece, slide_room(piece, picture, clear));
        bool inside = box_overlaps(piece->box, picture) && piece->box.x >= 0 && piece->box.y >= 0;
        if (piece->image && inside && !image_draw(piece, &overlays->images, load, &error))
            return overlays_fail_image(overlays, piece, &error);
    }
    text_draw(&(struct ground){scene, pieces, picture, scene_find_objects(scene, picture, clear)},
              load);
    if (overlays->notice.layout)
        notice_draw(&overlays->notice, notice, picture, load);

    struct show_layout layout = {
        .width = size.width,
        .height = size.height,
        .clear = box_for_show(clear),
        .overlays = {first, show_next_overlay(load->writer) - first},
    };
    show_add_layout(load->writer, &layout);
    return true;
}

struct show_range overlays_add_scene(struct overlays *overlays, const struct config_scene *scene)
{
    const struct show_target *target = &overlays->load->target;
    struct show_range layouts = {show_next_layout(overlays->load->writer), target->size_count};
    struct pieces pieces = pieces_gather(scene);
    bool good = (pieces.count > 0 || overlays->notice.layout) &&
                overlays_check_limits(overlays, pieces) &&
                overlays_open(overlays, pieces, scene->objects.count == 0);
    for (uint32_t i = 0; good && i < target->size_count; i++)
        good = overlays_add_layout(overlays, scene, pieces, target->sizes[i]);
    pieces_each (piece, pieces) {
        caption_finish(&piece->caption);
        source_finish(&piece->source);
        free(piece->tones);
    }
    free(pieces.items);
    return good ? layouts : (struct show_range){0};
}
