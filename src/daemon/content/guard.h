// Sets aside sources that keep killing or hanging the daemon. Deaths are counted in the runtime
// folder, in RAM, so a power cut is none of them and nothing is written to disk. The fault may be
// the hardware's, so the next boot gives every scene a new chance.
#pragma once

#include <limits.h>

#include "base/error.h"
#include "base/hash.h"

enum {
    GUARD_DEATHS = 4,
    GUARD_LIFE_SECONDS = 3600, // a scene that lived this long starts a new count
};

// Counts the death of the run before, if it ended without guard_destroy. NULL without memory.
struct guard *guard_create(const char *runtime);
void guard_destroy(struct guard *guard);

// Says whom to blame from now on. All zeros is the built-in scene, and NULL nobody.
void guard_blame(struct guard *guard, const struct hash *revision);

// These two may be called from any thread.
bool guard_is_aside(const struct guard *guard, struct hash revision);
void guard_pardon(const struct guard *guard, struct hash revision);
