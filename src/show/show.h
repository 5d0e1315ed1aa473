// A show, mapped and checked: every index, range and blob in it is safe to follow.
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "base/hash.h"
#include "show/records.h"

struct show {
#define X(one, many)               \
    const struct show_##one *many; \
    uint32_t one##_count;
    SHOW_TABLES(X)
#undef X
    const uint8_t *data;
    size_t size;
    struct hash checksum; // equal for equal shows
    int fd;               // the file that is mapped
    unsigned references;
};

// Maps the show in `fd`, which stays the caller's. The result has one reference.
struct show *show_open(int fd, struct error *error);
struct show *show_hold(struct show *show);
void show_release(struct show *show);

const void *show_bytes(const struct show *show, struct show_blob blob);
const char *show_text(const struct show *show, struct show_blob blob);

// Gives back the memory of bytes that the GPU now holds. They can still be read.
void show_forget(const struct show *show, struct show_blob blob);

// The settings for a connector, such as "HDMI-A-1". NULL or an unnamed one gets [display].
const struct show_display *show_find_display(const struct show *show, const char *connector);

uint32_t show_object_copies(const struct show_object *object);
uint32_t show_type_size(enum show_type type);

// A texture's width or height at a mipmap level.
uint32_t show_level_side(uint32_t side, uint32_t level);
