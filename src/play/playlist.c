#include "play/playlist.h"

#include <math.h>

static uint32_t entry_scene(const struct show *show, const struct show_display *display,
                            uint32_t entry)
{
    return show->entries[display->entries.first + entry].scene;
}

static double entry_duration(const struct show *show, const struct show_display *display,
                             uint32_t entry)
{
    return show->scenes[entry_scene(show, display, entry)].duration;
}

struct moment playlist_enter(const struct show *show, const struct show_display *display,
                             uint32_t entry, double time, uint32_t leaving, double leaving_after)
{
    struct moment moment = {
        .scene = entry_scene(show, display, entry),
        .time = time,
        .leaving = SHOW_NONE,
        .fade = 1,
    };
    const struct show_scene *scene = &show->scenes[moment.scene];
    double fade = fminf(scene->fade, scene->duration);
    if (leaving != SHOW_NONE && time < fade) {
        moment.leaving = entry_scene(show, display, leaving);
        moment.leaving_time = leaving_after + time;
        moment.fade = (float)(fmax(time, 0) / fade);
    }
    return moment;
}

struct moment playlist_moment(const struct show *show, const struct show_display *display,
                              double time)
{
    uint32_t count = display->entries.count;
    if (count <= 1 || time < entry_duration(show, display, 0))
        return playlist_enter(show, display, 0, time, SHOW_NONE, 0);

    double round = 0;
    for (uint32_t i = 0; i < count; i++)
        round += entry_duration(show, display, i);
    time = fmod(time, round);
    uint32_t entry = 0;
    while (entry + 1 < count && time >= entry_duration(show, display, entry))
        time -= entry_duration(show, display, entry++);
    uint32_t before = (entry + count - 1) % count;
    return playlist_enter(show, display, entry, time, before,
                          entry_duration(show, display, before));
}
