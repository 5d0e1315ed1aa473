// What each kind of picture file provides.
#pragma once

#include "load/picture/scaler.h"

#define PICTURE_CUT_OFF "the file is cut off; copy or save it again"

struct picture_facts {
    struct show_size size;
    unsigned orientation; // EXIF's 1 to 8; 0 where there is none
    void *profile;        // ICC, or NULL; the caller frees it
    size_t profile_size;
};

struct picture_format {
    bool (*matches)(const uint8_t *data, size_t size);
    // Fills in `facts` or, where that is NULL and the facts have passed, decodes into `scaling`.
    bool (*read)(const uint8_t *data, size_t size, struct picture_facts *facts,
                 const struct scaling *scaling, struct error *error);
};

extern const struct picture_format png_format, jpeg_format, webp_format;

// Reads the orientation from EXIF data, with or without its "Exif" prefix, or returns 0.
unsigned exif_orientation(const uint8_t *data, size_t size);

// Reads a file's head, and refuses what is no picture or is over the limits.
bool picture_inspect(const void *data, size_t size, struct picture_facts *facts,
                     struct error *error);

bool picture_decode_window(const void *data, size_t size, struct picture_window window,
                           struct show_size wanted, bool srgb, struct picture *picture,
                           struct error *error);
