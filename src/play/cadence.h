// When a screen's next frame will be seen, and so when to draw and to commit it.
#pragma once

#include <stdbool.h>

#include "base/clock.h"

// All zeros, then cadence_set_rate.
struct cadence {
    int64_t period;   // of the screen's refresh
    int64_t interval; // between frames: a whole number of periods
    int64_t anchor;   // the refresh that showed the last frame
    int64_t landed;   // when its flip was reported
    bool running;     // the next frame follows that one with no rest between
};

// Takes the fastest even rate within `max_fps` (0 for no limit) and, if `halved`, half the refresh.
void cadence_set_rate(struct cadence *cadence, double refresh, double max_fps, bool halved);

// The time to animate to, for a frame that is drawn now.
int64_t cadence_aim(const struct cadence *cadence, int64_t now);

// The earliest times to draw and to commit a frame that is to be seen at `aim`.
int64_t cadence_draw_time(const struct cadence *cadence, int64_t aim);
int64_t cadence_commit_time(const struct cadence *cadence, int64_t aim);

// Records a flip. Returns the time since the one before, or 0 after a rest.
int64_t cadence_land(struct cadence *cadence, int64_t aim, int64_t landed);

// How many frames should have come in such a time, and did not.
uint32_t cadence_count_missed(const struct cadence *cadence, int64_t took);

// Says that no frame is due, so that the gap is not taken for missed ones.
void cadence_rest(struct cadence *cadence);
