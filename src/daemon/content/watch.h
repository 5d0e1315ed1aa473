// Follows a trail of files in the loop, and knows which of them are being written.
#pragma once

#include <systemd/sd-event.h>

#include "base/error.h"
#include "daemon/content/trail.h"

// `changed` says how long to wait for the rest of the change.
struct watch *watch_create(sd_event *loop, void (*changed)(void *data, int64_t delay), void *data,
                           struct error *error);
void watch_destroy(struct watch *watch);

// Starts to note every name that is touched. Returns the descriptor on which to make the next
// trail.
int watch_begin(struct watch *watch);

// The trail that is followed. It may be read by any thread until the next watch_follow.
const struct trail *watch_trail(const struct watch *watch);

// Takes over `trail` in place of the one before. Calls `changed` if it was touched since
// watch_begin.
void watch_follow(struct watch *watch, struct trail *trail);

// A file on the trail that was written to and has not been closed, or NULL.
const char *watch_find_open(struct watch *watch);

// Forgets the writers that cannot be confirmed. A file that was cut by path is never closed.
void watch_forget_writers(struct watch *watch);
