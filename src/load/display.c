#include "load/display.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"

enum {
    ZONE_FILE_LIMIT = 1 << 20,
};

_Static_assert((int)CONFIG_ANTIALIAS_ON == SHOW_ANTIALIAS_ON &&
                   (int)CONFIG_ANTIALIAS_OFF == SHOW_ANTIALIAS_OFF,
               "the config and the show agree");

// The C library takes an unknown zone for UTC without a word.
static bool zone_exists(const char *name)
{
    if (strcmp(name, "UTC") == 0)
        return true;
    if (*name == '/' || strchr(name, '.'))
        return false;
    const char *folder = getenv("TZDIR");
    char *path = memory_format("%s/%s", folder && *folder ? folder : "/usr/share/zoneinfo", name);
    size_t size = 0;
    char *data = file_read(path, ZONE_FILE_LIMIT, &size, &(struct error){0});
    bool found = data && strncmp(data, "TZif", 4) == 0;
    free(data);
    free(path);
    return found;
}

static void display_add(struct show_writer *writer, const struct config_display *display)
{
    struct show_display record = {
        .name = show_add_text(writer, display->section.name),
        .width = display->mode.width,
        .height = display->mode.height,
        .refresh = display->mode.refresh,
        .rotate = 90 * display->rotate.value,
        .antialias = display->antialias.value,
        .max_fps = display->max_fps.value,
        .entries = {show_next_entry(writer), (uint32_t)display->playlist.count},
        .periods = {show_next_period(writer), (uint32_t)display->hours.count},
    };
    record.timezone = show_add_text(writer, display->timezone.value);
    for (size_t i = 0; i < display->playlist.count; i++)
        show_add_entry(writer, &(struct show_entry){display->playlist.items[i]});
    for (size_t i = 0; i < display->hours.count; i++) {
        const struct config_period *period = &display->hours.periods[i];
        show_add_period(writer, &(struct show_period){period->start, period->end});
    }
    show_add_display(writer, &record);
}

void displays_add(struct show_writer *writer, const struct config *config, struct report *report)
{
    for (size_t i = 0; i < config->displays.count; i++) {
        const struct config_display *display = config->displays.items[i];
        const struct setting_text *zone = &display->timezone;
        bool inherited = i > 0 && zone->line == config->displays.items[0]->timezone.line;
        if (zone->value && !inherited && !zone_exists(zone->value))
            report_add(report, zone->line,
                       "timezone: '%.*s' is not known here; write a name such as Europe/Paris, as "
                       "'timedatectl list-timezones' gives it",
                       SPAN_SHOWN(span_of(zone->value)));
        display_add(writer, display);
    }
}
