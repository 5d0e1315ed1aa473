// Turns input events into moves of an output's camera and playlist.
#pragma once

#include <libinput.h>

#include "daemon/displays.h"

// All zeros but for `displays`.
struct visitor {
    struct displays *displays;
    bool pressed; // a mouse button is down
    // Of a pointer that has a place on the screen, as resistive touch screens and tablets do.
    bool placed;
    double x, y;
    double scale; // of a pinch on a touchpad
};

void visitor_handle(struct visitor *visitor, struct libinput_event *event);
