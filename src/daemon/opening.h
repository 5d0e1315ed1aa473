// Opens and closes outputs by their hours and the wall clock.
#pragma once

#include "daemon/displays.h"

struct opening {
    sd_event *loop;
    sd_event_source *timer; // NULL until some output has hours
    sd_event_source *zone;
    bool due;
    bool trusted, doubted;
};

// All zeros but for `loop`, then this before each round of frames.
void opening_step(struct opening *opening, struct displays *displays, int64_t epoch, int64_t now);
void opening_finish(struct opening *opening);
