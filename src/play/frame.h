// Everything, apart from the show and the size, that a picture depends on.
#pragma once

#include <stdbool.h>

#include "play/rectangle.h"
#include "show/records.h"

// How a viewer has moved the camera round its target. All zeros is home.
struct orbit {
    float yaw;   // degrees counter-clockwise about the camera's up
    float pitch; // degrees upwards; the camera stops short of the poles
    float zoom;  // doublings of the apparent size
};

// A point in a playlist. Times are seconds since that scene began.
struct moment {
    uint32_t scene;
    double time;
    uint32_t leaving; // the scene that is fading out, or SHOW_NONE
    double leaving_time;
    float fade; // with a leaving scene: how much of the picture is the new one, 0 to 1
};

struct frame {
    struct moment moment;
    struct orbit orbit;
    uint32_t rotate; // degrees clockwise
    bool coarse;     // draw the cheaper version of meshes that have one
};
