// One output's frame figures.
#pragma once

#include <stddef.h>

#include "base/clock.h"

enum {
    TALLY_RECENT = 128
};

// All zeros is empty. A frame's time runs from the flip before it; one after a rest has none.
struct tally {
    uint64_t frames, missed;
    uint64_t timed;
    int64_t total, worst;
    int64_t recent[TALLY_RECENT];
    double repainted; // in whole buffers
};

struct tally_times {
    double mean_ms, worst_ms;
};

// `took` is 0 for a frame after a rest.
void tally_add(struct tally *tally, int64_t took, uint32_t missed, double repainted);

struct tally_times tally_get_recent(const struct tally *tally);

// The figures of the whole run, as part of a line.
void tally_format(const struct tally *tally, char *text, size_t size);
