// Reads fingers on a screen: one drags, two pinch, and one that comes in from a side turns the
// page.
#pragma once

#include "play/visit.h"

// Where a finger is, as the viewer sees the picture, in lengths of its shorter side.
struct contact {
    int32_t id;
    float x, y;
    float width; // of the picture
};

// All zeros is untouched. Fingers after the second are ignored.
struct gesture {
    struct contact contacts[2];
    unsigned count;
    int swipe;    // while a finger from a side is down: the way that it would turn the playlist
    bool spent;   // it has done so
    float origin; // its first x
};

// `x` and `y` run from 0 to 1 across the unturned panel, whose size is in pixels.
struct contact contact_locate(int32_t id, double x, double y, uint32_t width, uint32_t height,
                              uint32_t rotate);

// Without `swipes`, the sides are like the rest of the screen.
void gesture_press(struct gesture *gesture, struct visit *visit, struct contact contact,
                   bool swipes, int64_t now);

// Returns 1 for the next scene, -1 for the last, or 0.
int gesture_move(struct gesture *gesture, struct visit *visit, struct contact contact, int64_t now);

void gesture_lift(struct gesture *gesture, struct visit *visit, int32_t id, int64_t now);
