// Colours: #rgb, #rrggbb, #rrggbbaa, CSS names and rgb(...). All are sRGB with alpha, from 0 to 1.
#pragma once

#include <stddef.h>

#include "config/span.h"
#include "config/value.h"

struct setting_color {
    unsigned line;
    float value[4];
};
value_reader value_color;

struct setting_colors {
    unsigned line;
    float (*values)[4];
    size_t count;
};
value_reader value_colors; // at most the key's `high`

// Whether the text is one or more colours and nothing else.
bool color_is_list(struct span text);
