// Sends one offer to many hosts at once, and reports on each.
#pragma once

#include "remote/push/offer.h"

enum {
    PUSH_JOBS = 32,
    PUSH_JOBS_LIMIT = 256, // each holds three descriptors, of the usual 1024
    PUSH_SECONDS = 600,
};

struct push {
    char *const *hosts;
    size_t host_count;
    unsigned jobs;    // hosts at a time
    unsigned seconds; // for each host, from its start
};

// Shows progress where standard error is a terminal, and ends with a line a host on standard
// output. The result is whether all of them show the content.
bool push_run(const struct push *push, const struct offer *offer);
