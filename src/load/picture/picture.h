// PNG, JPEG and WebP files as pixels, and as the textures of a show.
#pragma once

#include "load/load.h"

enum {
    PICTURE_SIDE_LIMIT = 65535,
    PICTURE_PIXEL_LIMIT = 256 * 1000 * 1000,
};

// RGBA bytes with straight alpha, top row first.
struct picture {
    uint32_t width, height;
    uint8_t *pixels;
};

// A part of a picture: x and y of its corners, as shares of the width and height.
struct picture_window {
    double low[2], high[2];
};

#define PICTURE_WHOLE ((struct picture_window){{0, 0}, {1, 1}})

// Reads the size alone. Errors do not name the file; the caller does.
bool picture_measure(const void *data, size_t size, struct show_size *result, struct error *error);

// Decodes and scales to exactly `wanted`, needing little more memory than the result.
// `srgb` says that the pixels are colours, to be averaged as light, and not data such as normals.
bool picture_decode(const void *data, size_t size, struct show_size wanted, bool srgb,
                    struct picture *picture, struct error *error);
void picture_finish(struct picture *picture);

// The same for a photograph or logo, as a picture viewer shows it: turned as its EXIF data says,
// and in sRGB whatever its colour profile. Models' textures must ignore both.
bool photo_measure(const void *data, size_t size, struct show_size *result, struct error *error);
bool photo_decode(const void *data, size_t size, struct picture_window window,
                  struct show_size wanted, struct picture *picture, struct error *error);

// Remembers the textures of a show, so that each is stored once.
struct textures *textures_create(void);
void textures_destroy(struct textures *textures);

struct texture_result {
    uint32_t index;
    bool translucent; // some pixel has alpha below 1
};

// The size of the texture that a picture becomes where no side may be over `max_side`.
struct show_size texture_fit(struct show_size size, uint32_t max_side);

// Adds a picture file's bytes as a mipmapped texture whose sides are powers of two, none over
// `max_side` or the GPU's limit.
bool texture_add_file(struct load *load, const void *data, size_t size, uint32_t max_side,
                      bool srgb, struct texture_result *result, struct error *error);

struct texture_file {
    const void *data;
    size_t size;
    uint32_t max_side;
    bool srgb;
};

// Adds several at once, on several cores, so that texture_add_file finds them done. It leaves a bad
// file for that to report.
void texture_prepare_files(struct load *load, const struct texture_file *files, size_t count);

// Adds pixels as they are, as a texture of one level, and returns its index.
uint32_t texture_add_pixels(struct load *load, struct show_size size, const uint8_t *pixels);
