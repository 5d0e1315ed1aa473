// PNG, JPEG and WebP files as pixels, and as the textures of a show.
#pragma once

#include "load/load.h"

// RGBA bytes with straight alpha, top row first.
struct picture {
    uint32_t width, height;
    uint8_t *pixels;
};

// Reads the size alone. Errors do not name the file; the caller does.
bool picture_measure(const void *data, size_t size, struct show_size *result, struct error *error);

// Decodes and scales to exactly `wanted`, needing little more memory than the result.
// `srgb` says that the pixels are colours, to be averaged as light, and not data such as normals.
bool picture_decode(const void *data, size_t size, struct show_size wanted, bool srgb,
                    struct picture *picture, struct error *error);
void picture_finish(struct picture *picture);

// Remembers the textures of a show, so that each is stored once.
struct textures *textures_create(void);
void textures_destroy(struct textures *textures);

struct texture_result {
    uint32_t index;
    bool translucent; // some pixel has alpha below 1
};

// Adds a picture file's bytes as a mipmapped texture whose sides are powers of two, none over
// `max_side` or the GPU's limit.
bool texture_add_file(struct load *load, const void *data, size_t size, uint32_t max_side,
                      bool srgb, struct texture_result *result, struct error *error);
