// Gives up quality, a step at a time, while a board misses flips, and tries now and then to take it
// back. It counts only the time in which frames flow.
#pragma once

#include <stdbool.h>

#include "base/clock.h"

// In the order in which they are taken.
enum pace_step {
    PACE_NO_SAMPLES = 1 << 0,
    PACE_COARSE = 1 << 1,
    PACE_HALF_RATE = 1 << 2,
};

// All zeros has no step to take.
struct pace {
    unsigned possible, taken; // sets of steps
    struct pace_window {
        int64_t length;
        unsigned frames, late;
    } window;
    bool warned;       // the last window was bad
    bool raised;       // the last change was upwards
    int64_t held;      // since the last change
    int64_t calm;      // since the last window with stutter
    unsigned setbacks; // tries that failed; each makes the wait for the next longer
};

// Sets the steps that would save anything. Call it for new work too, which earns an early try.
void pace_allow(struct pace *pace, unsigned steps);

// Records the time from one flip to the next. Returns whether `taken` has changed.
bool pace_record(struct pace *pace, int64_t took, bool late);

// What has been given up, in words, or NULL.
const char *pace_describe(const struct pace *pace);
