#include "config/rules.h"

// A key, with the line on which it was given, if it was.
struct given {
    const char *name;
    unsigned line;
};

#define GIVEN(section, key) ((struct given){#key, (section)->key.line})

static void check_one_of(const struct given *keys, size_t count, struct report *report)
{
    const struct given *first = NULL;
    for (size_t i = 0; i < count; i++)
        if (keys[i].line && (!first || keys[i].line < first->line))
            first = &keys[i];
    for (size_t i = 0; i < count; i++)
        if (keys[i].line && &keys[i] != first)
            report_add(report, keys[i].line,
                       "%s: cannot go with %s on line %u; keep one of the two", keys[i].name,
                       first->name, first->line);
}

static void refuse_each(const struct given *keys, size_t count, const char *why,
                        struct report *report)
{
    for (size_t i = 0; i < count; i++)
        if (keys[i].line)
            report_add(report, keys[i].line, "%s: %s; remove this line", keys[i].name, why);
}

// For a key that only tunes another. Switching that other one off should not stop the show.
static void warn_idle(struct given key, const char *why, struct report *report)
{
    if (key.line)
        report_warn(report, key.line, "%s has no effect %s", key.name, why);
}

static bool is_zero(const float vector[3])
{
    return vector[0] == 0 && vector[1] == 0 && vector[2] == 0;
}

static void check_model_keys(const struct config_object *object, struct report *report)
{
    const struct given keys[] = {
        GIVEN(object, layout),      GIVEN(object, indices),       GIVEN(object, primitive),
        GIVEN(object, first),       GIVEN(object, count),         GIVEN(object, draw),
        GIVEN(object, face_colors), GIVEN(object, vertex_colors),
    };
    refuse_each(keys, LENGTH(keys), "does not apply to a model", report);
}

static void check_mesh_keys(const struct config_object *object, struct report *report)
{
    if (object->shape.line)
        refuse_each(&GIVEN(object, layout), 1, "applies to vertices, not to a shape", report);
    if (object->animation.line && !span_is(span_of(object->animation.value), "off"))
        refuse_each(&GIVEN(object, animation), 1, "applies only to a model", report);
    if (object->texture.line && object->vertices.line && !object->layout.widths[CONFIG_UV])
        report_add(report, object->texture.line,
                   "texture: the vertices need texture coordinates; add uv to the layout");

    const struct given colors[] = {
        GIVEN(object, color),
        GIVEN(object, face_colors),
        GIVEN(object, vertex_colors),
        {"a layout with colours", object->layout.widths[CONFIG_COLOR] ? object->layout.line : 0},
    };
    check_one_of(colors, LENGTH(colors), report);

    uint32_t primitive = object->primitive.value;
    const struct given of_triangles[] = {
        GIVEN(object, face_colors),
        {"wireframe", object->wireframe.value ? object->wireframe.line : 0},
    };
    if (primitive < CONFIG_TRIANGLES)
        refuse_each(of_triangles, LENGTH(of_triangles), "applies only to triangles", report);
    if (primitive != CONFIG_POINTS)
        warn_idle(GIVEN(object, point_size), "without primitive = points", report);
    if (primitive == CONFIG_POINTS || (primitive >= CONFIG_TRIANGLES && !object->wireframe.value))
        warn_idle(GIVEN(object, line_width), "without lines or a wireframe", report);
}

static void check_place(const struct config_object *object, struct report *report)
{
    const float *scale = object->scale.value;
    if (scale[0] == 0 || scale[1] == 0 || scale[2] == 0)
        report_add(report, object->scale.line, "scale: cannot be 0; the normal size is 1");
    if (is_zero(object->spin_axis.value))
        report_add(report, object->spin_axis.line,
                   "spin_axis: needs a direction, such as 0 1 0; spin = 0 stops the turning");
    const float *grid = object->grid.value;
    double copies = (double)grid[0] * grid[1] * grid[2];
    if (copies > CONFIG_COPY_LIMIT)
        report_add(report, object->grid.line, "grid: %.0f copies are over the limit of %d", copies,
                   CONFIG_COPY_LIMIT);
    if (!object->spin.line)
        warn_idle(GIVEN(object, spin_axis), "without spin", report);
    if (!object->grid.line)
        warn_idle(GIVEN(object, spacing), "without grid", report);
}

static void check_object(const struct config_object *object, struct report *report)
{
    const struct given kinds[] = {GIVEN(object, shape), GIVEN(object, vertices),
                                  GIVEN(object, model)};
    check_one_of(kinds, LENGTH(kinds), report);
    if (object->model.line)
        check_model_keys(object, report);
    else if (object->shape.line || object->vertices.line)
        check_mesh_keys(object, report);
    else
        report_add(report, object->section.line,
                   "[object] has nothing to show; give it a shape, vertices or a model");
    check_place(object, report);
}

static void check_camera(const struct config_camera *camera, struct report *report)
{
    if (camera->projection.value == CONFIG_NO_PROJECTION) {
        const struct given keys[] = {GIVEN(camera, eye), GIVEN(camera, target), GIVEN(camera, up),
                                     GIVEN(camera, fov), GIVEN(camera, near),   GIVEN(camera, far)};
        for (size_t i = 0; i < LENGTH(keys); i++)
            warn_idle(keys[i], "with projection = none", report);
        return;
    }
    if (is_zero(camera->up.value))
        report_add(report, camera->up.line, "up: needs a direction, such as 0 1 0");
    if (camera->projection.value == CONFIG_PERSPECTIVE && camera->near.line &&
        camera->near.value <= 0)
        report_add(report, camera->near.line, "near: must be above 0 in perspective, such as 0.1");
    if (camera->far.line && camera->far.value <= camera->near.value)
        report_add(report, camera->far.line, "far: must be above near, which is %g",
                   camera->near.value);
}

static void check_text(const struct config_text *text, struct report *report)
{
    if (!text->text.line || !*text->text.value)
        report_add(report, text->text.line ? text->text.line : text->section.line,
                   "[text] has nothing to show; give it a line such as 'text = Hello'");
}

static void check_image(const struct config_image *image, struct report *report)
{
    if (!image->file.line)
        report_add(report, image->section.line,
                   "[image] has nothing to show; give it a line such as 'file = logo.png'");
}

static void check_scene(const struct config_scene *scene, struct report *report)
{
    for (size_t i = 0; i < scene->background.count; i++)
        if (scene->background.values[i][3] < 1) {
            report_add(report, scene->background.line,
                       "background: nothing lies behind a scene; use a colour with no alpha");
            break;
        }
    if (scene->fade.line && scene->fade.value > scene->duration.value)
        report_add(report, scene->fade.line,
                   "fade: counts in the scene's duration, so it can be at most %g seconds",
                   scene->duration.value);
}

// What is missing from a faulty section may be on the refused line, so it is not checked further.
#define CHECK(check, settings)                                \
    do {                                                      \
        size_t errors = report->total;                        \
        if (!(settings)->section.faulty)                      \
            check(settings, report);                          \
        (settings)->section.faulty |= report->total > errors; \
    } while (0)

#define KEEP_SOUND(check, array)                          \
    do {                                                  \
        size_t kept = 0;                                  \
        for (size_t i = 0; i < (array).count; i++) {      \
            CHECK(check, (array).items[i]);               \
            if (!(array).items[i]->section.faulty)        \
                (array).items[kept++] = (array).items[i]; \
        }                                                 \
        (array).count = kept;                             \
    } while (0)

void rules_check_scene(struct config_scene *scene, struct report *report)
{
    CHECK(check_scene, scene);
    CHECK(check_camera, scene->camera);
    KEEP_SOUND(check_object, scene->objects);
    KEEP_SOUND(check_text, scene->texts);
    KEEP_SOUND(check_image, scene->images);
}

static bool zone_has_hours(const struct config *config, unsigned line)
{
    for (size_t i = 0; i < config->displays.count; i++) {
        const struct config_display *display = config->displays.items[i];
        if (display->timezone.line == line && display->hours.line)
            return true;
    }
    return false;
}

void rules_check_displays(const struct config *config, struct report *report)
{
    for (size_t i = 0; i < config->displays.count; i++) {
        struct given zone = GIVEN(config->displays.items[i], timezone);
        bool inherited = i > 0 && zone.line == config->displays.items[0]->timezone.line;
        if (!inherited && !zone_has_hours(config, zone.line))
            warn_idle(zone, "without hours", report);
    }
}
