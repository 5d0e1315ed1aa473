// A show's texture on the GPU, uploaded a band at a time.
#pragma once

#include "render/context.h"

// All zeros is not uploaded.
struct texture {
    GLuint name;
    uint32_t level, row; // where the upload has got to
    uint32_t offset;     // the same, in bytes
    bool mipmapped;
    uint32_t wrap[2], nearest; // as last set: in GLES2 they belong to the texture
    unsigned users;
};

// A new texture, bound, that clamps and is smoothed. `format` is GL_RGB or GL_RGBA.
GLuint texture_create_blank(GLenum format, uint32_t width, uint32_t height);

// A texture to draw on and read from in place of the surface, until target_finish.
struct target {
    GLuint texture, framebuffer;
};

// Takes the texture over.
void target_init(struct target *target, GLuint texture);
void target_finish(struct target *target);

bool texture_is_whole(const struct texture *texture, const struct show_texture *record);

// Uploads about `budget` more bytes, and adds them to `*spent`.
bool texture_upload(struct texture *texture, const struct show *show,
                    const struct show_texture *record, size_t budget, size_t *spent,
                    struct error *error);
void texture_finish(struct texture *texture);

// Binds it to a unit, sampled as `map` says.
void texture_bind(struct texture *texture, GLuint unit, const struct show_map *map);
