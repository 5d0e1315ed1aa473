#include "show/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "show/header.h"

struct show_writer {
    int fd;
    int failure; // the errno of the first failed write
    uint32_t size;
    struct hasher *hasher;
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a member's name
#define X(one, many) ARRAY(struct show_##one) many;
    SHOW_TABLES(X)
#undef X
};

struct show_writer *show_writer_create(int fd)
{
    struct show_writer *writer = memory_allocate(1, sizeof *writer);
    writer->fd = fd;
    writer->size = sizeof(struct show_header);
    writer->hasher = hasher_create();
    if (!writer->hasher)
        memory_fail();
    if (lseek(fd, writer->size, SEEK_SET) < 0)
        writer->failure = errno;
    return writer;
}

void show_writer_destroy(struct show_writer *writer)
{
    if (!writer)
        return;
#define X(one, many) free(writer->many.items);
    SHOW_TABLES(X)
#undef X
    hasher_destroy(writer->hasher);
    free(writer);
}

static void show_writer_append(struct show_writer *writer, const void *data, size_t size)
{
    if (!writer->failure && size > SHOW_SIZE_MAX - writer->size)
        writer->failure = EOVERFLOW;
    if (!writer->failure && !file_write_all(writer->fd, data, size))
        writer->failure = errno;
    if (writer->failure)
        return;
    hasher_add(writer->hasher, data, size);
    writer->size += (uint32_t)size;
}

struct show_blob show_add_bytes(struct show_writer *writer, const void *data, size_t size)
{
    if (size == 0)
        return (struct show_blob){0};
    static const char padding[SHOW_ALIGNMENT];
    show_writer_append(writer, padding, -writer->size % SHOW_ALIGNMENT);
    struct show_blob blob = {writer->size, (uint32_t)size};
    show_writer_append(writer, data, size);
    return blob;
}

struct show_blob show_add_text(struct show_writer *writer, const char *text)
{
    return show_add_bytes(writer, text, text && *text ? strlen(text) + 1 : 0);
}

#define X(one, many)                                                                            \
    uint32_t show_add_##one(struct show_writer *writer, const struct show_##one *record)        \
    {                                                                                           \
        struct show_##one copy = *record; /* it may lie in the table, which is about to move */ \
        *array_add(&writer->many) = copy;                                                       \
        return (uint32_t)writer->many.count - 1;                                                \
    }                                                                                           \
    uint32_t show_next_##one(const struct show_writer *writer)                                  \
    {                                                                                           \
        return (uint32_t)writer->many.count;                                                    \
    }                                                                                           \
    const struct show_##one *show_get_##one(const struct show_writer *writer, uint32_t index)   \
    {                                                                                           \
        return &writer->many.items[index];                                                      \
    }
SHOW_TABLES(X)
#undef X

bool show_writer_finish(struct show_writer *writer, struct error *error)
{
    struct show_directory directory;
#define X(one, many)                                            \
    directory.many = show_add_bytes(writer, writer->many.items, \
                                    writer->many.count * sizeof(struct show_##one));
    SHOW_TABLES(X)
#undef X
    show_add_bytes(writer, &directory, sizeof directory);

    struct show_header header = {
        .version = SHOW_VERSION,
        .size = writer->size,
        .checksum = hasher_result(writer->hasher),
    };
    memcpy(header.magic, SHOW_MAGIC, sizeof header.magic);
    if (!writer->failure &&
        (lseek(writer->fd, 0, SEEK_SET) < 0 || !file_write_all(writer->fd, &header, sizeof header)))
        writer->failure = errno;

    if (writer->failure == EOVERFLOW)
        return error_set(error, "the scenes come to more than the limit of 2 GiB; use fewer or "
                                "smaller models and pictures");
    return !writer->failure || error_set_errno(error, writer->failure, "cannot write the show");
}
