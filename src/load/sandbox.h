// Bounds what a bad file can make vitrine-load do.
#pragma once

#include "base/error.h"

enum {
    SANDBOX_SCENE_SECONDS = 300,
};

// For the rest of the process: low priority, limited memory and time, no network, no new programs,
// and no writing but to the descriptors up to `last_fd`. Later ones are closed.
bool sandbox_enter(int last_fd, struct error *error);

// Starts the time limit afresh.
void sandbox_renew_time(void);
