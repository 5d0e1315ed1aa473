// Keeps captions readable on whatever lies beneath them. Contrast is WCAG's ratio.
#pragma once

#include "load/overlay/piece.h"

void tone_grid_measure(struct tone_grid *grid, const struct picture *picture);

// All that is drawn before the captions.
struct ground {
    const struct config_scene *scene;
    struct pieces pieces; // its images have their tones
    struct box picture;
    struct box objects; // where they may be seen
};

// Chooses a plate for the captions in `box`, whose alpha is 0 where they need none. `ink` is the
// colour that the config gives them, or NULL.
void contrast_choose_plate(const struct ground *ground, struct box box, const float *ink,
                           float plate[4]);

// White, or near black where that reads better on `plate` and what shows through it.
const float *contrast_choose_ink(const struct ground *ground, struct box box, const float plate[4]);
