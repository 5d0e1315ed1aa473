#include "render/texture.h"

#include <sys/param.h>

static GLuint texture_create_plain(void)
{
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return name;
}

GLuint texture_create_blank(GLenum format, uint32_t width, uint32_t height)
{
    GLuint name = texture_create_plain();
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, (GLsizei)width, (GLsizei)height, 0, format,
                 GL_UNSIGNED_BYTE, NULL);
    return name;
}

void target_init(struct target *target, GLuint texture)
{
    target->texture = texture;
    glBindTexture(GL_TEXTURE_2D, 0);
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

void target_finish(struct target *target)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
}

bool texture_is_whole(const struct texture *texture, const struct show_texture *record)
{
    return texture->level == record->levels;
}

static void texture_allocate(struct texture *texture, const struct show_texture *record)
{
    texture->name = texture_create_plain();
    texture->wrap[0] = texture->wrap[1] = SHOW_WRAP_CLAMP;
    texture->mipmapped = record->levels > 1;
    if (texture->mipmapped)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    for (uint32_t level = 0; level < record->levels; level++)
        glTexImage2D(
            GL_TEXTURE_2D, (GLint)level, GL_RGBA, (GLsizei)show_level_side(record->width, level),
            (GLsizei)show_level_side(record->height, level), 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

bool texture_upload(struct texture *texture, const struct show *show,
                    const struct show_texture *record, size_t budget, size_t *spent,
                    struct error *error)
{
    if (texture->name)
        glBindTexture(GL_TEXTURE_2D, texture->name);
    else
        texture_allocate(texture, record);

    struct show_blob done = {record->pixels.offset + texture->offset, 0};
    while (!texture_is_whole(texture, record) && done.size < budget) {
        uint32_t width = show_level_side(record->width, texture->level);
        uint32_t height = show_level_side(record->height, texture->level);
        // Whole rows of tiles, so that a tiling driver need not read any back.
        size_t band = ((budget - done.size) / 4 / width + 64) / 64 * 64;
        uint32_t rows = (uint32_t)MIN(band, height - texture->row);
        glTexSubImage2D(GL_TEXTURE_2D, (GLint)texture->level, 0, (GLint)texture->row,
                        (GLsizei)width, (GLsizei)rows, GL_RGBA, GL_UNSIGNED_BYTE,
                        (const uint8_t *)show_bytes(show, done) + done.size);
        done.size += 4 * width * rows;
        texture->row = (texture->row + rows) % height;
        texture->level += texture->row == 0;
    }
    texture->offset += done.size;
    *spent += done.size;
    show_forget(show, done);

    if (gpu_check("hold a texture", error))
        return true;
    texture_finish(texture);
    return false;
}

void texture_finish(struct texture *texture)
{
    glDeleteTextures(1, &texture->name);
    *texture = (struct texture){.users = texture->users};
}

void texture_bind(struct texture *texture, GLuint unit, const struct show_map *map)
{
    static const GLint wraps[] = {
        [SHOW_WRAP_REPEAT] = GL_REPEAT,
        [SHOW_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
        [SHOW_WRAP_MIRROR] = GL_MIRRORED_REPEAT,
    };
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    for (int axis = 0; axis < 2 && texture->mipmapped; axis++) {
        if (texture->wrap[axis] != map->wrap[axis])
            glTexParameteri(GL_TEXTURE_2D, axis ? GL_TEXTURE_WRAP_T : GL_TEXTURE_WRAP_S,
                            wraps[map->wrap[axis]]);
        texture->wrap[axis] = map->wrap[axis];
    }
    if (texture->nearest != map->nearest)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                        map->nearest ? GL_NEAREST : GL_LINEAR);
    texture->nearest = map->nearest;
}
