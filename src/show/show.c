#include "show/show.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "show/check.h"
#include "show/header.h"

static bool show_map_file(struct show *show, int fd, struct error *error)
{
    struct stat status;
    show->fd = fcntl(fd, F_DUPFD_CLOEXEC, 3);
    if (show->fd < 0 || fstat(fd, &status) < 0)
        return error_set_errno(error, errno, "cannot open the show");
    if (status.st_size < (off_t)(sizeof(struct show_header) + sizeof(struct show_directory)) ||
        status.st_size > SHOW_SIZE_MAX)
        return error_set(error, "the show is damaged: it has an impossible size");
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, fd, 0);
    if (data == MAP_FAILED)
        return error_set_errno(error, errno, "cannot map the show");
    show->data = data;
    show->size = (size_t)status.st_size;
    return true;
}

// Goes piece by piece, so that a long playlist is never resident all at once.
static bool show_check_sum(const struct show *show, struct error *error)
{
    struct hasher *hasher = hasher_create();
    if (!hasher)
        return error_set_errno(error, ENOMEM, "cannot check the show");
    const uint32_t step = 4U << 20;
    for (struct show_blob piece = {sizeof(struct show_header), 0}; piece.offset < show->size;
         piece.offset += piece.size) {
        piece.size = show->size - piece.offset < step ? (uint32_t)show->size - piece.offset : step;
        hasher_add(hasher, show_bytes(show, piece), piece.size);
        show_forget(show, piece);
    }
    struct hash sum = hasher_result(hasher);
    hasher_destroy(hasher);
    return memcmp(&sum, &show->checksum, sizeof sum) == 0 ||
           error_set(error, "the show is damaged: its checksum is wrong");
}

static bool show_read_tables(struct show *show, struct error *error)
{
    const struct show_header *header = (const void *)show->data;
    if (memcmp(header->magic, SHOW_MAGIC, sizeof header->magic) != 0 ||
        header->version != SHOW_VERSION)
        return error_set(error, "the show was made by another version of Vitrine");
    if (header->size != show->size)
        return error_set(error, "the show is damaged: it is cut off");
    show->checksum = header->checksum;
    if (!show_check_sum(show, error))
        return false;

    struct show_directory directory;
    memcpy(&directory, show->data + show->size - sizeof directory, sizeof directory);
#define X(one, many)                                                             \
    if (!show_check_blob(show, directory.many))                                  \
        return error_set(error, "the show is damaged: a table lies outside it"); \
    show->many = show_bytes(show, directory.many);                               \
    show->one##_count = directory.many.size / (uint32_t)sizeof(struct show_##one);
    SHOW_TABLES(X)
#undef X

    const char *bad = show_check(show);
    return !bad || error_set(error, "the show is damaged: it has a bad %s", bad);
}

struct show *show_open(int fd, struct error *error)
{
    struct show *show = calloc(1, sizeof *show);
    if (!show) {
        error_set_errno(error, ENOMEM, "cannot open the show");
        return NULL;
    }
    show->references = 1;
    show_map_file(show, fd, error);
    if (show->data && show_read_tables(show, error))
        return show;
    show_release(show);
    return NULL;
}

struct show *show_hold(struct show *show)
{
    show->references++;
    return show;
}

void show_release(struct show *show)
{
    if (!show || --show->references > 0)
        return;
    if (show->data)
        munmap((void *)show->data, show->size);
    file_close(&show->fd);
    free(show);
}

const void *show_bytes(const struct show *show, struct show_blob blob)
{
    return show->data + blob.offset;
}

const char *show_text(const struct show *show, struct show_blob blob)
{
    return blob.size ? show_bytes(show, blob) : "";
}

void show_forget(const struct show *show, struct show_blob blob)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t start = blob.offset / page * page;
    if (blob.size >= page)
        madvise((void *)(show->data + start), blob.offset + blob.size - start, MADV_DONTNEED);
}

const struct show_display *show_find_display(const struct show *show, const char *connector)
{
    for (uint32_t i = 1; connector && i < show->display_count; i++)
        if (strcasecmp(show_text(show, show->displays[i].name), connector) == 0)
            return &show->displays[i];
    return &show->displays[0];
}

uint32_t show_object_copies(const struct show_object *object)
{
    return object->grid[0] * object->grid[1] * object->grid[2];
}

uint32_t show_type_size(enum show_type type)
{
    return type == SHOW_FLOAT ? 4 : type == SHOW_SNORM16 || type == SHOW_UNORM16 ? 2 : 1;
}

uint32_t show_level_side(uint32_t side, uint32_t level)
{
    return side >> level ? side >> level : 1;
}
