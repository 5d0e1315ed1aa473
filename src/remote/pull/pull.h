// One poll: fetches what has changed, and installs it once all of it has arrived and loads.
#pragma once

#include "base/error.h"

struct pull {
    const char *url;
    const char *keys; // OpenSSH public keys, a line each, or NULL to take unsigned content
    const char *into;
    // Installs again where the files in `into` were changed by other means. Otherwise the last
    // change wins, and they stay until the host's content changes.
    bool restore;
};

enum pull_result {
    PULL_INSTALLED,
    PULL_UNCHANGED,
    // These two come with an error, and leave `into` as it was.
    PULL_UNREACHABLE,
    PULL_FAILED,
};

enum pull_result pull_run(const struct pull *pull, struct error *error);
