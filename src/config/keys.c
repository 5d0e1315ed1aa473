#include "config/keys.h"

#include <ctype.h>

#include "config/config.h"

#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define RANGE(from, to) .low = (from), .high = (to)
#define ANYWHERE RANGE(-1e9, 1e9)
#define ANCHORS                                                                                 \
    CHOICES("top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom", \
            "bottom-right")

enum {
    MODE_SIDE_LIMIT = 16384,
    MODE_REFRESH_LIMIT = 1000,
    LIST_LIMIT = 1 << 24,
};

static bool take_mode_side(struct span *rest, uint32_t *side)
{
    span_skip_spaces(rest);
    for (*side = 0; isdigit((unsigned char)*rest->start) && *side <= MODE_SIDE_LIMIT; rest->start++)
        *side = *side * 10 + (uint32_t)(*rest->start - '0');
    span_skip_spaces(rest);
    return *side >= 1 && *side <= MODE_SIDE_LIMIT;
}

static bool value_mode(const struct value *value, void *setting)
{
    struct setting_mode *mode = setting;
    struct span rest = span_of(value->text);
    if (span_is(rest, "auto"))
        return true;
    bool good = take_mode_side(&rest, &mode->width) &&
                (span_take(&rest, "x") || span_take(&rest, "×")) &&
                take_mode_side(&rest, &mode->height);
    if (good && span_take(&rest, "@")) {
        double refresh = 0;
        span_skip_spaces(&rest);
        good = number_take(&rest, &refresh) && refresh >= 1 && refresh <= MODE_REFRESH_LIMIT;
        mode->refresh = good ? (float)refresh : 0;
        span_skip_spaces(&rest);
        span_take(&rest, "hz");
    }
    return (good && rest.start == rest.end) ||
           value_fail(value, value->text,
                      "'%.*s' is not a mode; write auto, 1920x1080 or 1920x1080@59.94",
                      SPAN_SHOWN(span_of(value->text)));
}

static bool value_layout(const struct value *value, void *setting)
{
    static const struct {
        const char *name;
        enum config_part part;
        uint32_t width;
    } words[] = {
        {"xyz", CONFIG_POSITION, 3}, {"xy", CONFIG_POSITION, 2},   {"rgb", CONFIG_COLOR, 3},
        {"rgba", CONFIG_COLOR, 4},   {"normal", CONFIG_NORMAL, 3}, {"uv", CONFIG_UV, 2},
    };
    struct setting_layout *layout = setting;
    *layout = (struct setting_layout){0};
    for (struct span rest = span_of(value->text); rest.start < rest.end;) {
        struct span word = span_take_word(&rest, ",");
        size_t i = 0;
        while (i < LENGTH(words) && !span_is(word, words[i].name))
            i++;
        if (i == LENGTH(words) || layout->widths[words[i].part] ||
            (words[i].part == CONFIG_POSITION) != (layout->stride == 0))
            return value_fail(value, word.start,
                              "'%.*s' does not fit here; write xyz or xy, then any of rgb or rgba, "
                              "normal and uv, each once",
                              SPAN_SHOWN(word));
        layout->offsets[words[i].part] = layout->stride;
        layout->stride += layout->widths[words[i].part] = words[i].width;
        span_skip_separator(&rest);
    }
    return true;
}

static bool value_vertex_colors(const struct value *value, void *setting)
{
    struct setting_vertex_colors *result = setting;
    struct span text = span_of(value->text);
    double number;
    if ((result->position = span_is(text, "position")))
        return true;
    if ((result->plain = number_take(&text, &number)))
        return value_numbers(value, &result->numbers);

    struct value as_colors = *value;
    as_colors.key = &(struct key){.name = value->key->name, .high = LIST_LIMIT};
    struct setting_colors colors;
    bool good = value_colors(&as_colors, &colors);
    result->numbers.values = (float *)colors.values;
    result->numbers.count = 4 * colors.count;
    return good;
}

#define DISPLAY(field, reader) KEY(struct config_display, field, reader)
static const struct key display_keys[] = {
    {DISPLAY(mode, value_mode), .fallback = "auto"},
    {DISPLAY(rotate, value_choice), .fallback = "0", CHOICES("0", "90", "180", "270")},
    {DISPLAY(antialias, value_choice), .fallback = "auto", CHOICES("auto", "on", "off")},
    {DISPLAY(max_fps, value_number), RANGE(1, 1000)},
    {DISPLAY(scenes, value_lines)},
    {DISPLAY(hours, value_hours), .fallback = "always"},
    {DISPLAY(timezone, value_text)},
    {0},
};

#define SCENE(field, reader) KEY(struct config_scene, field, reader)
static const struct key scene_keys[] = {
    {SCENE(background, value_colors), .fallback = "#202428", .high = 2},
    {SCENE(duration, value_seconds), .fallback = "20", RANGE(0.1, 604800)},
    {SCENE(fade, value_seconds), .fallback = "1", RANGE(0, 3600)},
    {0},
};

#define CAMERA(field, reader) KEY(struct config_camera, field, reader)
static const struct key camera_keys[] = {
    {CAMERA(projection, value_choice), .fallback = "perspective",
     CHOICES("perspective", "orthographic", "none")},
    {CAMERA(eye, value_vector), ANYWHERE},
    {CAMERA(target, value_vector), ANYWHERE},
    {CAMERA(up, value_vector), .fallback = "0 1 0", ANYWHERE},
    {CAMERA(fov, value_number), .fallback = "30", RANGE(1, 179)},
    {CAMERA(near, value_number), ANYWHERE},
    {CAMERA(far, value_number), ANYWHERE},
    {CAMERA(touch, value_switch), .fallback = "on"},
    {0},
};

#define OBJECT(field, reader) KEY(struct config_object, field, reader)
static const struct key object_keys[] = {
    {OBJECT(shape, value_choice), CHOICES("cube", "sphere", "cylinder", "cone", "torus", "plane")},
    {OBJECT(vertices, value_numbers), ANYWHERE},
    {OBJECT(model, value_text)},
    {OBJECT(layout, value_layout), .fallback = "xyz"},
    {OBJECT(indices, value_whole_numbers), RANGE(0, LIST_LIMIT)},
    {OBJECT(primitive, value_choice), .fallback = "triangles",
     CHOICES("points", "lines", "line_loop", "line_strip", "triangles", "triangle_strip",
             "triangle_fan")},
    {OBJECT(first, value_whole), .fallback = "0", RANGE(0, 1e8)},
    {OBJECT(count, value_whole), RANGE(1, 1e8)},
    {OBJECT(draw, value_choice), .fallback = "indexed", CHOICES("indexed", "arrays")},
    {OBJECT(up_axis, value_choice), .fallback = "y", CHOICES("y", "z")},

    {OBJECT(color, value_color), .fallback = "white"},
    {OBJECT(face_colors, value_colors), .high = LIST_LIMIT},
    {OBJECT(vertex_colors, value_vertex_colors), RANGE(0, 1)},
    {OBJECT(texture, value_text)},
    {OBJECT(lighting, value_switch)},
    {OBJECT(point_size, value_number), RANGE(0.1, 512)},
    {OBJECT(line_width, value_number), RANGE(0.1, 512)},
    {OBJECT(wireframe, value_switch), .fallback = "off"},
    {OBJECT(vertex_shader, value_text)},
    {OBJECT(fragment_shader, value_text)},

    {OBJECT(scale, value_one_or_three), .fallback = "1", RANGE(-1e6, 1e6)},
    {OBJECT(rotation, value_vector), .fallback = "0 0 0", RANGE(-36000, 36000)},
    {OBJECT(spin, value_number), .fallback = "0", RANGE(-36000, 36000)},
    {OBJECT(spin_axis, value_vector), .fallback = "0 1 0", ANYWHERE},
    {OBJECT(position, value_vector), .fallback = "0 0 0", ANYWHERE},
    {OBJECT(grid, value_three_whole), .fallback = "1 1 1", RANGE(1, CONFIG_COPY_LIMIT)},
    {OBJECT(spacing, value_one_or_three), RANGE(0, 1e9)},
    {OBJECT(animation, value_text)},
    {0},
};

#define TEXT(field, reader) KEY(struct config_text, field, reader)
static const struct key text_keys[] = {
    {TEXT(text, value_lines), .literal = true},
    {TEXT(font, value_text)},
    {TEXT(size, value_percent), RANGE(0.1, 100)},
    {TEXT(color, value_color), .fallback = "white"},
    {TEXT(background, value_color)},
    {TEXT(anchor, value_choice), .fallback = "bottom", ANCHORS},
    {TEXT(align, value_choice), CHOICES("left", "center", "right")},
    {TEXT(width, value_percent), RANGE(1, 100)},
    {TEXT(margin, value_percent), RANGE(0, 49)},
    {0},
};

#define IMAGE(field, reader) KEY(struct config_image, field, reader)
static const struct key image_keys[] = {
    {IMAGE(file, value_text)},
    {IMAGE(anchor, value_choice), ANCHORS},
    {IMAGE(width, value_percent), RANGE(0.1, 100)},
    {IMAGE(margin, value_percent), RANGE(0, 49)},
    {IMAGE(layer, value_choice), .fallback = "front", CHOICES("front", "back")},
    {IMAGE(fit, value_choice), CHOICES("contain", "cover")},
    {0},
};

const struct section_kind config_kinds[CONFIG_KINDS + 1] = {
    [CONFIG_KIND_OBJECT] = {"object", object_keys, sizeof(struct config_object), .named = true},
    [CONFIG_KIND_SCENE] = {"scene", scene_keys, sizeof(struct config_scene), .named = true},
    [CONFIG_KIND_CAMERA] = {"camera", camera_keys, sizeof(struct config_camera), .named = true},
    [CONFIG_KIND_TEXT] = {"text", text_keys, sizeof(struct config_text), .named = true},
    [CONFIG_KIND_IMAGE] = {"image", image_keys, sizeof(struct config_image), .named = true},
    [CONFIG_KIND_DISPLAY] = {"display", display_keys, sizeof(struct config_display), .named = true},
};
