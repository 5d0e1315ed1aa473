// Remembers what changed in the last few frames, to tell what a reused buffer lacks.
#pragma once

#include "play/rectangle.h"

enum {
    DAMAGE_FRAMES = 4
}; // a GBM surface has at most four buffers

// All zeros remembers nothing.
struct damage {
    struct rectangle frames[DAMAGE_FRAMES]; // newest first
    unsigned count;
};

// Records how the frame about to be drawn differs from the one before.
void damage_add(struct damage *damage, struct rectangle changed);

// What must be repainted in a buffer that was drawn `age` frames before that one. An age of 0 means
// unknown content, which gives `whole`.
struct rectangle damage_since(const struct damage *damage, unsigned age, struct rectangle whole);
