// Scales a picture that arrives a row at a time, keeping only two rows of it.
#pragma once

#include "load/picture/picture.h"

// From an sRGB value to linear light, both 0 to 1, and back.
float srgb_to_light(float value);
float srgb_from_light(float value);

struct scaling {
    struct picture_window window; // of the source
    struct picture result;        // its pixels are the caller's, and are filled in
    bool srgb;                    // average as light, weighted by alpha
};

// Shrinking averages the area that a pixel covers; growing is bilinear.
struct scaler *scaler_create(const struct scaling *scaling, struct show_size source);
void scaler_destroy(struct scaler *scaler);

// Takes each row of the source in turn, from the top, as RGBA bytes.
void scaler_add_row(struct scaler *scaler, const uint8_t *row);

// All of that, for a source that is already in memory.
void scaling_run(const struct scaling *scaling, const struct picture *source);
