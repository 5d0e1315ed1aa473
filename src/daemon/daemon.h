// The loop behind `vitrine run`.
#pragma once

#include <stdint.h>

#include "base/error.h"

struct daemon_options {
    const char *path;   // of the config; NULL for the default
    const char *device; // the one card to use; NULL for all
    uint64_t frames;    // stop once each screen has had so many, and never wait for one; 0 for none
};

// Runs until SIGTERM or SIGINT, which it blocks for good, as it does SIGHUP and SIGCHLD. The error
// is empty when the reason has already been logged.
bool daemon_run(const struct daemon_options *options, struct error *error);
