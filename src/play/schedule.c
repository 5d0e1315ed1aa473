#include "play/schedule.h"

#include <string.h>
#include <sys/param.h>

#include "play/playlist.h"

// A turn that is later than this starts its scene afresh, and gives up keeping in step.
#define LATE_TURN (2 * SECOND)
#define THRIFTY_LEAD (3 * SECOND)

static uint32_t entry_get_index(const struct schedule *schedule, uint32_t entry)
{
    return schedule->show->entries[schedule->display->entries.first + entry].scene;
}

static const struct show_scene *entry_get_scene(const struct schedule *schedule, uint32_t entry)
{
    return &schedule->show->scenes[entry_get_index(schedule, entry)];
}

static int64_t entry_get_duration(const struct schedule *schedule, uint32_t entry)
{
    return MAX(clock_from_seconds(entry_get_scene(schedule, entry)->duration), MILLISECOND);
}

static bool schedule_turns(const struct schedule *schedule)
{
    return schedule->display->entries.count > 1;
}

void schedule_start(struct schedule *schedule, const struct show *show,
                    const struct show_display *display, int64_t epoch, int64_t now)
{
    *schedule =
        (struct schedule){.show = show, .display = display, .leaving = SHOW_NONE, .entered = epoch};
    if (!schedule_turns(schedule))
        return;
    int64_t round = entry_get_duration(schedule, 0);
    for (uint32_t i = 1; i < display->entries.count; i++)
        round += entry_get_duration(schedule, i);
    schedule->entered = now - (now - epoch) % round;
    while (schedule->entered + entry_get_duration(schedule, schedule->entry) <= now)
        schedule->entered += entry_get_duration(schedule, schedule->entry++);
}

// The nearest entry with the same name, which for scenes without names is the same place.
static uint32_t entry_find_again(const struct schedule *old, uint32_t entry,
                                 const struct schedule *new)
{
    const char *name = show_text(old->show, entry_get_scene(old, entry)->name);
    uint32_t count = new->display->entries.count;
    uint32_t found = entry < count ? entry : 0;
    uint32_t nearest = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t distance = MAX(i, entry) - MIN(i, entry);
        if (distance < nearest &&
            strcmp(show_text(new->show, entry_get_scene(new, i)->name), name) == 0) {
            nearest = distance;
            found = i;
        }
    }
    return found;
}

void schedule_carry(struct schedule *schedule, const struct show *show,
                    const struct show_display *display, int64_t now)
{
    const struct schedule old = *schedule;
    schedule->show = show;
    schedule->display = display;
    schedule->entry = entry_find_again(&old, old.entry, schedule);
    if (old.leaving != SHOW_NONE)
        schedule->leaving = entry_find_again(&old, old.leaving, schedule);
    if (schedule->leaving == schedule->entry || schedule_moment(&old, now).leaving == SHOW_NONE)
        schedule->leaving = SHOW_NONE;
    // A scene that has been alone for days gets one whole turn more, and a shortened one ends now.
    schedule_hold(schedule,
                  schedule_turns(&old) ? now : now + entry_get_duration(schedule, schedule->entry));
}

void schedule_hold(struct schedule *schedule, int64_t until)
{
    if (!schedule->skip)
        schedule->held_until = MAX(schedule->held_until, until);
}

void schedule_skip(struct schedule *schedule, int direction, int64_t now)
{
    if (!schedule_turns(schedule))
        return;
    schedule->skip = direction;
    schedule->held_until = now;
}

static uint32_t schedule_next_entry(const struct schedule *schedule)
{
    uint32_t count = schedule->display->entries.count;
    return (schedule->entry + (schedule->skip < 0 ? count - 1 : 1)) % count;
}

uint32_t schedule_upcoming(const struct schedule *schedule)
{
    return schedule_turns(schedule) ? entry_get_index(schedule, schedule_next_entry(schedule))
                                    : SHOW_NONE;
}

int64_t schedule_turn_time(const struct schedule *schedule)
{
    if (!schedule_turns(schedule))
        return NEVER;
    int64_t length = entry_get_duration(schedule, schedule->entry);
    if (schedule->skip) {
        // A fade is seen to its end, because a third scene could not be drawn in with it.
        int64_t fade = clock_from_seconds(entry_get_scene(schedule, schedule->entry)->fade);
        length = schedule->leaving == SHOW_NONE ? 0 : MIN(fade, length);
    }
    return MAX(schedule->entered + length, schedule->held_until);
}

void schedule_advance(struct schedule *schedule, int64_t now, bool ready)
{
    int64_t turn = schedule_turn_time(schedule);
    if (now < turn)
        return;
    if (!ready) {
        schedule->held_until = now;
        return;
    }
    if (now - turn > LATE_TURN)
        turn = now;
    schedule->leaving = schedule->entry;
    schedule->leaving_after = clock_to_seconds(turn - schedule->entered);
    schedule->entry = schedule_next_entry(schedule);
    schedule->entered = turn;
    schedule->skip = 0;
}

struct moment schedule_moment(const struct schedule *schedule, int64_t now)
{
    return playlist_enter(schedule->show, schedule->display, schedule->entry,
                          clock_to_seconds(MAX(now - schedule->entered, 0)), schedule->leaving,
                          schedule->leaving_after);
}

size_t schedule_list_needs(const struct schedule *schedule, int64_t now, bool thrifty,
                           uint32_t scenes[SCHEDULE_SCENES])
{
    struct moment moment = schedule_moment(schedule, now);
    int64_t wait = schedule_turn_time(schedule) - now;
    scenes[0] = moment.scene;
    scenes[1] = moment.leaving;
    // A scene that is all fade is still fading at the next one's turn.
    if (wait <= 0 || (moment.leaving == SHOW_NONE && (!thrifty || wait < THRIFTY_LEAD)))
        scenes[1] = schedule_upcoming(schedule);
    return scenes[1] == SHOW_NONE ? 1 : 2;
}
