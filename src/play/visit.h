// A visitor's hold on the camera: it follows a drag, coasts when let go, and eases home when they
// have left. Between calls, the orbit is a function of time alone.
#pragma once

#include "base/clock.h"
#include "play/frame.h"

// All zeros is at home.
struct visit {
    struct orbit orbit;           // at `touched`
    float yaw_speed, pitch_speed; // degrees a second
    bool coasting;
    int64_t touched, homeward; // the last input, and when the view starts for home
};

// Stops the camera where it is.
void visit_grab(struct visit *visit, int64_t now);

// Turns the scene with a pointer that has moved right and down, in shorter sides of the picture.
void visit_drag(struct visit *visit, float right, float down, int64_t now);
void visit_zoom(struct visit *visit, float doublings, int64_t now);
void visit_release(struct visit *visit, int64_t now);

// Starts for home at once.
void visit_leave(struct visit *visit, int64_t now);

struct orbit visit_orbit(const struct visit *visit, int64_t now);

// When the view will be home.
int64_t visit_end(const struct visit *visit);

// The first time from `now` at which the camera moves by itself, or NEVER.
int64_t visit_next_motion(const struct visit *visit, int64_t now);
