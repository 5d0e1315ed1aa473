// Gathers the sections of a config into displays and scenes.
#include "config/config.h"

#include <stdlib.h>
#include <string.h>

#include "config/keys.h"
#include "config/rules.h"

static void *config_add(struct config *config, enum config_kind kind, const char *name)
{
    return settings_add(&config->settings, &config_kinds[kind], name, 0);
}

struct config_scene *config_add_scene(struct config *config, const char *name)
{
    return *array_add(&config->scenes) = config_add(config, CONFIG_KIND_SCENE, name);
}

struct config_object *config_add_object(struct config *config, struct config_scene *scene)
{
    return *array_add(&scene->objects) = config_add(config, CONFIG_KIND_OBJECT, "");
}

struct config_text *config_add_text(struct config *config, struct config_scene *scene)
{
    return *array_add(&scene->texts) = config_add(config, CONFIG_KIND_TEXT, "");
}

static enum config_kind kind_of(const struct section *section)
{
    return (enum config_kind)(section->kind - config_kinds);
}

static bool refuse_repeat(const struct section *section, const struct section *earlier,
                          struct report *report)
{
    if (strcasecmp(section->name, earlier->name) != 0)
        return false;
    report_add(report, section->line, "[%s%s%.*s] is already on line %u; %s", section->kind->name,
               *section->name ? " " : "", SPAN_SHOWN(span_of(section->name)), earlier->line,
               kind_of(section) == CONFIG_KIND_SCENE ? "give each scene its own name"
                                                     : "put its keys in one section");
    return true;
}

static void gather_display(struct config *config, struct section *section, struct report *report)
{
    for (size_t i = 0; i < config->displays.count; i++)
        if (refuse_repeat(section, &config->displays.items[i]->section, report))
            return;
    if (config->displays.count == CONFIG_DISPLAY_LIMIT)
        report_add(report, section->line, "a file may have at most %d displays",
                   CONFIG_DISPLAY_LIMIT);
    else
        *array_add(&config->displays) = (struct config_display *)section;
}

static bool gather_scene(struct config *config, struct section *section, struct report *report)
{
    if (config->scenes.count == CONFIG_SCENE_LIMIT)
        return report_add(report, section->line, "a file may have at most %d scenes",
                          CONFIG_SCENE_LIMIT);
    for (size_t i = 0; i < config->scenes.count && *section->name; i++)
        if (refuse_repeat(section, &config->scenes.items[i]->section, report))
            break;
    *array_add(&config->scenes) = (struct config_scene *)section;
    return true;
}

// A scene has one camera, which its [camera] sections describe together.
static void gather_camera(struct config_scene *scene, struct section *section,
                          struct report *report)
{
    if (!scene->camera) {
        scene->camera = (struct config_camera *)section;
        return;
    }
    struct section *first = &scene->camera->section;
    for (const struct key *key = section->kind->keys; key->name; key++)
        if (section_key_line(section, key) && section_key_line(first, key))
            report_add(report, section_key_line(section, key),
                       "%s: already given on line %u; a scene has one camera", key->name,
                       section_key_line(first, key));
    section_inherit(first, section);
    first->faulty |= section->faulty;
}

static void gather_part(struct config_scene *scene, struct section *section, struct report *report)
{
    if (kind_of(section) == CONFIG_KIND_CAMERA)
        gather_camera(scene, section, report);
    else if (kind_of(section) == CONFIG_KIND_OBJECT)
        *array_add(&scene->objects) = (struct config_object *)section;
    else if (kind_of(section) == CONFIG_KIND_TEXT)
        *array_add(&scene->texts) = (struct config_text *)section;
    else
        *array_add(&scene->images) = (struct config_image *)section;
}

static void gather_sections(struct config *config, struct report *report)
{
    size_t count = config->settings.sections.count;
    unsigned first_scene = 0;
    for (size_t i = 0; i < count && !first_scene; i++)
        if (kind_of(config->settings.sections.items[i]) == CONFIG_KIND_SCENE)
            first_scene = config->settings.sections.items[i]->line;
    if (!first_scene)
        config_add_scene(config, "");

    for (size_t i = 0; i < count; i++) {
        struct section *section = config->settings.sections.items[i];
        if (kind_of(section) == CONFIG_KIND_DISPLAY) {
            gather_display(config, section, report);
        } else if (kind_of(section) == CONFIG_KIND_SCENE) {
            if (!gather_scene(config, section, report))
                return;
        } else if (config->scenes.count == 0) {
            report_add(report, section->line,
                       "this [%s] is above the first [scene], on line %u, and so in no scene; move "
                       "it below that line",
                       section->kind->name, first_scene);
        } else {
            gather_part(config->scenes.items[config->scenes.count - 1], section, report);
        }
    }
}

static int find_scene(const struct config *config, struct span name)
{
    size_t length = span_length(name);
    for (size_t i = 0; i < config->scenes.count && length > 0; i++) {
        const char *known = config->scenes.items[i]->section.name;
        if (strncasecmp(known, name.start, length) == 0 && !known[length])
            return (int)i;
    }
    return -1;
}

static bool playlist_add(const struct config *config, struct config_display *display,
                         struct span name)
{
    int scene = find_scene(config, span_unquote(name));
    if (scene >= 0)
        *array_add(&display->playlist) = (uint32_t)scene;
    return scene >= 0;
}

static bool refuse_scene_name(const struct config *config, unsigned line, struct span name,
                              struct report *report)
{
    struct guess guess = {.typed = name};
    for (size_t i = 0; i < config->scenes.count; i++)
        if (*config->scenes.items[i]->section.name)
            guess_consider(&guess, config->scenes.items[i]->section.name);
    return report_add(report, line, "scenes: there is no [scene %.*s]; %s", SPAN_SHOWN(name),
                      *guess.list ? guess_advice(&guess, "scenes") : "no scene has a name");
}

// Commas and lines separate names. So do spaces, unless the words together are a name.
static bool playlist_read(const struct config *config, struct config_display *display,
                          struct report *report)
{
    for (const char *at = display->scenes.value; *at; at += strspn(at, ",\n")) {
        struct span rest = span_trim((struct span){at, at + strcspn(at, ",\n")});
        at += strcspn(at, ",\n");
        while (rest.start < rest.end && !playlist_add(config, display, rest) &&
               display->playlist.count <= CONFIG_ENTRY_LIMIT) {
            struct span name = {rest.start, span_after_quoted(rest)};
            rest.start = name.end;
            name.end = span_take_word(&rest, "").end;
            if (!playlist_add(config, display, name))
                return refuse_scene_name(config, display->scenes.line, name, report);
            span_skip_spaces(&rest);
        }
        if (display->playlist.count > CONFIG_ENTRY_LIMIT)
            return report_add(report, display->scenes.line, "scenes: takes at most %d names",
                              CONFIG_ENTRY_LIMIT);
    }
    return display->playlist.count > 0 ||
           report_add(report, display->scenes.line, "scenes: needs the name of a scene");
}

static void complete_display(struct config *config, struct config_display *display,
                             struct report *report)
{
    const struct config_display *common = config->displays.items[0];
    const char *names = display->scenes.value;
    bool all = names ? span_is(span_of(names), "all") && find_scene(config, span_of(names)) < 0
                     : display == common;
    if (all)
        for (uint32_t i = 0; i < config->scenes.count; i++)
            *array_add(&display->playlist) = i;
    else if (names)
        playlist_read(config, display, report);
    else
        for (size_t i = 0; i < common->playlist.count; i++)
            *array_add(&display->playlist) = common->playlist.items[i];
    section_inherit(&display->section, &common->section);
}

void config_complete(struct config *config, struct report *report)
{
    for (size_t i = 0; i < config->scenes.count; i++)
        if (!config->scenes.items[i]->camera)
            config->scenes.items[i]->camera = config_add(config, CONFIG_KIND_CAMERA, "");

    size_t common = 0;
    while (common < config->displays.count && *config->displays.items[common]->section.name)
        common++;
    if (common == config->displays.count)
        *array_add(&config->displays) = config_add(config, CONFIG_KIND_DISPLAY, "");
    struct config_display *first = config->displays.items[common];
    for (; common > 0; common--)
        config->displays.items[common] = config->displays.items[common - 1];
    config->displays.items[0] = first;

    for (size_t i = 0; i < config->displays.count; i++)
        complete_display(config, config->displays.items[i], report);
}

bool config_read(struct config *config, const char *text, size_t size, struct report *report)
{
    size_t errors = report->total;
    settings_read(&config->settings, config_kinds, text, size, report);
    gather_sections(config, report);
    config_complete(config, report);
    rules_check_displays(config, report);

    bool shows = false;
    for (size_t i = 0; i < config->scenes.count; i++) {
        struct config_scene *scene = config->scenes.items[i];
        rules_check_scene(scene, report);
        shows |= scene->background.line || scene->objects.count || scene->texts.count ||
                 scene->images.count;
    }
    if (!shows && report->total == errors)
        report_add(report, 1, "the file has nothing to show; add an [object], [text] or [image]");
    return report->total == errors;
}

void config_finish(struct config *config)
{
    for (size_t i = 0; i < config->displays.count; i++)
        free(config->displays.items[i]->playlist.items);
    for (size_t i = 0; i < config->scenes.count; i++) {
        free(config->scenes.items[i]->objects.items);
        free(config->scenes.items[i]->texts.items);
        free(config->scenes.items[i]->images.items);
    }
    free(config->displays.items);
    free(config->scenes.items);
    settings_finish(&config->settings);
    *config = (struct config){0};
}
