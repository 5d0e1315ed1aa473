// Whether a screen is within its opening hours.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "show/records.h"

struct hours_state {
    bool open;
    int64_t until; // it stays so at least until this time, which is later than now
};

// Times are seconds since 1970 in UTC, and `offset_at` gives local time's lead on UTC at one.
// Hours follow the wall clock, also where daylight saving makes that jump.
struct hours_state hours_check(const struct show_period *periods, size_t count, int64_t now,
                               int64_t (*offset_at)(int64_t time));
