// What the systemd service adds to a poll: the interval, and the notice that `status` shows.
// Its timer ticks once a minute, so that device.ini alone sets the interval.
#pragma once

#include "remote/pull/pull.h"

// Whether to poll now: the interval has passed, the settings are new, or no timer started us.
bool service_is_due(const struct pull *pull, double interval);

// Sets the next poll about `interval` seconds from now, give or take a tenth; or, where
// `soon`, at the next tick.
void service_postpone(const struct pull *pull, double interval, bool soon);

// Puts `problem` in the notice file at `path`, or empties it for NULL.
void service_notify(const char *path, const char *problem);
