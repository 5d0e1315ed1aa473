// One screen's way through its playlist, which visitors, edits and slow uploads can hold up.
#pragma once

#include "base/clock.h"
#include "play/frame.h"
#include "show/show.h"

enum {
    SCHEDULE_SCENES = 2
};

// A plain value: it can be copied, and holds no reference to the show.
struct schedule {
    const struct show *show;
    const struct show_display *display;
    uint32_t entry, leaving; // counted from the display's first; `leaving` may be SHOW_NONE
    int64_t entered;
    double leaving_after;
    int64_t held_until;
    int skip; // 1 or -1 when a visitor has asked for the next or the last scene
};

// Joins a playlist that began at `epoch`, so that screens with the same one keep in step.
void schedule_start(struct schedule *schedule, const struct show *show,
                    const struct show_display *display, int64_t epoch, int64_t now);

// Goes on in an edited show, in the same scene at the same time. The old show must still exist.
void schedule_carry(struct schedule *schedule, const struct show *show,
                    const struct show_display *display, int64_t now);

void schedule_hold(struct schedule *schedule, int64_t until);
void schedule_skip(struct schedule *schedule, int direction, int64_t now);

// The scene that comes next, and when. With one scene these are SHOW_NONE and NEVER.
uint32_t schedule_upcoming(const struct schedule *schedule);
int64_t schedule_turn_time(const struct schedule *schedule);

// Turns to the next scene if that is due and `ready`. Until it is, the present one goes on.
void schedule_advance(struct schedule *schedule, int64_t now, bool ready);

struct moment schedule_moment(const struct schedule *schedule, int64_t now);

// Lists the scenes that must be on the GPU: the present one, then the one fading out or the
// upcoming one. When `thrifty`, the upcoming one is left out until just before its turn.
size_t schedule_list_needs(const struct schedule *schedule, int64_t now, bool thrifty,
                           uint32_t scenes[SCHEDULE_SCENES]);
