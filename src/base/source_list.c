#include "base/source_list.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/helper.h"
#include "base/memory.h"

static const char header[] = "vitrine-sources 1\n";
static const char *const kinds[] = {"file", "folder", "missing", "unreadable"};

static void field_print(FILE *stream, const char *text)
{
    fputc(' ', stream);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at <= ' ' || *at >= 0x7f || *at == '%')
            fprintf(stream, "%%%02x", *at);
        else
            fputc(*at, stream);
}

bool source_list_write_header(int fd)
{
    return file_write_all(fd, header, strlen(header));
}

bool source_list_write_entry(int fd, const struct source_entry *entry)
{
    char *line = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&line, &size);
    if (!stream)
        return false;
    char hash[HASH_TEXT_SIZE];
    hash_format(entry->hash, hash);
    const struct source_stamp *stamp = &entry->stamp;
    fprintf(stream, "%s %s %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu32,
            kinds[entry->kind], hash, stamp->size, stamp->inode, stamp->modified, stamp->changed,
            entry->parent);
    field_print(stream, entry->path);
    field_print(stream, entry->name);
    field_print(stream, entry->listing ? entry->listing : "");
    fputc('\n', stream);
    bool written = fclose(stream) == 0 && file_write_all(fd, line, size);
    free(line);
    return written;
}

bool source_list_write(int fd, const struct source_list *list)
{
    bool written = source_list_write_header(fd);
    for (size_t i = 0; written && i < list->count; i++)
        written = source_list_write_entry(fd, &list->entries[i]);
    return written;
}

static bool byte_parse(const char *digits, uint8_t *byte)
{
    if (!isxdigit((unsigned char)digits[0]) || !isxdigit((unsigned char)digits[1]))
        return false;
    *byte = (uint8_t)strtoul((const char[]){digits[0], digits[1], '\0'}, NULL, 16);
    return true;
}

static bool field_parse_text(char **rest, const char **text)
{
    char *to = strsep(rest, " ");
    *text = to;
    if (!to)
        return false;
    for (const char *from = to; *from; from++) {
        uint8_t byte = (uint8_t)*from;
        if (*from == '%') {
            if (!byte_parse(from + 1, &byte) || !byte)
                return false;
            from += 2;
        }
        *to++ = (char)byte;
    }
    *to = '\0';
    return true;
}

static bool field_parse_number(char **rest, uint64_t *number)
{
    char *field = strsep(rest, " ");
    if (!field || !isdigit((unsigned char)*field))
        return false;
    *number = strtoull(field, &field, 10);
    return *field == '\0';
}

static bool entry_parse(struct source_entry *entry, char *rest, size_t index)
{
    const char *kind = strsep(&rest, " ");
    while (strcmp(kind, kinds[entry->kind]) != 0)
        if (++entry->kind == LENGTH(kinds))
            return false;
    const char *hash = strsep(&rest, " ");
    if (!hash || strlen(hash) != HASH_TEXT_SIZE - 1)
        return false;
    for (size_t i = 0; i < sizeof entry->hash.bytes; i++)
        if (!byte_parse(hash + 2 * i, &entry->hash.bytes[i]))
            return false;
    struct source_stamp *stamp = &entry->stamp;
    uint64_t parent = 0;
    bool parsed =
        field_parse_number(&rest, &stamp->size) && field_parse_number(&rest, &stamp->inode) &&
        field_parse_number(&rest, &stamp->modified) && field_parse_number(&rest, &stamp->changed) &&
        field_parse_number(&rest, &parent) && field_parse_text(&rest, &entry->path) &&
        field_parse_text(&rest, &entry->name) && field_parse_text(&rest, &entry->listing);
    entry->parent = (uint32_t)parent;
    return parsed && (parent == 0 || parent < index);
}

static bool list_parse_lines(struct source_list *list, const char *text, size_t size,
                             struct error *error)
{
    size_t lines = 0;
    for (size_t i = 0; i < size; i++)
        lines += text[i] == '\n';
    if (lines > SOURCE_LIST_ENTRIES || memchr(text, '\0', size))
        return error_set(error, "the list of sources is damaged");
    list->text = strndup(text, size);
    list->text_size = size + 1;
    list->entries = calloc(lines + 1, sizeof *list->entries);
    if (!list->text || !list->entries)
        return error_set_errno(error, ENOMEM, "cannot read the list of sources");
    for (char *rest = list->text; list->count < lines; list->count++)
        if (!entry_parse(&list->entries[list->count], strsep(&rest, "\n"), list->count))
            return error_set(error, "line %zu of the list of sources is damaged", list->count + 2);
    return true;
}

bool source_list_parse(struct source_list *list, const char *text, size_t size, struct error *error)
{
    *list = (struct source_list){0};
    size_t skip = strlen(header);
    if (size == 0)
        return true;
    if (size < skip || memcmp(text, header, skip) != 0)
        return error_set(error, "the list of sources is damaged, or of a later release");
    if (list_parse_lines(list, text + skip, size - skip, error))
        return true;
    source_list_finish(list);
    return false;
}

bool source_list_read(struct source_list *list, const char *path, struct error *error)
{
    *list = (struct source_list){0};
    size_t size;
    char *text = file_read(path, SOURCE_LIST_BYTES, &size, error);
    bool read =
        text && (source_list_parse(list, text, size, error) || error_prefix(error, "%s: ", path));
    free(text);
    return read;
}

bool source_list_read_fd(struct source_list *list, int fd, struct error *error)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return source_list_read(list, path, error);
}

bool source_list_copy(struct source_list *copy, const struct source_list *list)
{
    *copy = *list;
    copy->text = malloc(list->text_size + 1);
    copy->entries = calloc(list->count + 1, sizeof *copy->entries);
    if (!copy->text || !copy->entries) {
        source_list_finish(copy);
        return false;
    }
    if (list->text)
        memcpy(copy->text, list->text, list->text_size);
    for (size_t i = 0; i < list->count; i++) {
        struct source_entry *entry = &copy->entries[i];
        *entry = list->entries[i];
        entry->path = copy->text + (entry->path - list->text);
        entry->name = copy->text + (entry->name - list->text);
        entry->listing = copy->text + (entry->listing - list->text);
    }
    return true;
}

void source_list_finish(struct source_list *list)
{
    free(list->entries);
    free(list->text);
    *list = (struct source_list){0};
}

bool source_list_gather(struct source_list *list, const char *path, bool confined, int messages_fd,
                        struct error *error)
{
    *list = (struct source_list){0};
    *error = (struct error){0};
    const char *plain[] = {"vitrine-load", "check", "--", path, NULL};
    const char *strict[] = {"vitrine-load", "check", "--confined", "--", path, NULL};
    int fds[] = {-1, open("/dev/null", O_WRONLY | O_CLOEXEC), messages_fd,
                 memfd_create("sources", MFD_CLOEXEC)};
    bool loaded = false;
    if (fds[1] < 0 || fds[3] < 0) {
        error_set_errno(error, errno, "cannot make room for the list of sources");
    } else {
        pid_t pid = helper_spawn(confined ? strict : plain, fds, LENGTH(fds), error);
        loaded = pid >= 0 && helper_wait(pid, plain[0], error) == 0;
        loaded = source_list_read_fd(list, fds[3], error) && loaded;
    }
    file_close(&fds[1]);
    file_close(&fds[3]);
    return loaded;
}

struct hash source_list_revision(const struct source_list *list)
{
    struct hash chain[3] = {0};
    for (size_t i = 0; i < list->count; i++) {
        const struct source_entry *entry = &list->entries[i];
        if (entry->kind != SOURCE_FILE)
            continue;
        chain[1] = hash_bytes(entry->name, i ? strlen(entry->name) : 0);
        chain[2] = entry->hash;
        chain[0] = hash_bytes(chain, sizeof chain);
    }
    return chain[0];
}

const struct source_entry *source_list_find(const struct source_list *list, const char *path)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->entries[i].path, path) == 0)
            return &list->entries[i];
    return NULL;
}

bool source_name_is_inside(const char *name)
{
    return *name != '/' && strncmp(name, "../", 3) != 0 && strcmp(name, "..") != 0;
}

bool source_name_is_model(const char *name)
{
    static const char *const endings[] = {".glb", ".gltf", ".obj", ".stl", ".ply"};
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < LENGTH(endings); i++)
        if (strcasecmp(ending, endings[i]) == 0)
            return true;
    return false;
}

static bool bytes_pass(int fd, uint64_t size, struct hasher *hasher, int copy_fd)
{
    char piece[1 << 16];
    for (uint64_t done = 0; done <= size;) {
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, piece, sizeof piece));
        if (got <= 0)
            return got == 0;
        hasher_add(hasher, piece, (size_t)got);
        if (copy_fd >= 0 && !file_write_all(copy_fd, piece, (size_t)got))
            return false;
        done += (uint64_t)got;
    }
    return true;
}

bool source_entry_verify(const struct source_entry *entry, const char *path, int copy_fd,
                         struct error *error)
{
    struct stat status;
    int fd = file_open_regular(path, &status, error);
    if (fd < 0)
        return false;
    bool same = (uint64_t)status.st_size == entry->stamp.size;
    struct hasher *hasher = hasher_create();
    bool passed = hasher && (!same || bytes_pass(fd, entry->stamp.size, hasher, copy_fd));
    same = same && passed && hash_equal(hasher_result(hasher), entry->hash);
    if (!passed) {
        error_set_errno(error, errno, "%s: cannot be copied", path);
    } else if (!same) {
        error_set(error, "%s: changed after it was read; try again", path);
        error->code = ESTALE;
    }
    hasher_destroy(hasher);
    close(fd);
    return same;
}

static uint64_t time_count(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

struct source_stamp source_stamp_make(const struct stat *status)
{
    return (struct source_stamp){(uint64_t)status->st_size, status->st_ino,
                                 time_count(status->st_mtim), time_count(status->st_ctim)};
}

static int name_is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

char *source_listing_make(const char *path, struct error *error)
{
    struct dirent **names = NULL;
    int count = scandir(path, &names, name_is_visible, versionsort);
    if (count < 0) {
        error_set_errno(error, errno, "%s: cannot be read", path);
        return NULL;
    }
    size_t size = 1;
    for (int i = 0; i < count; i++)
        size += strlen(names[i]->d_name) + 1;
    char *listing = calloc(size, 1);
    char *end = listing;
    for (int i = 0; i < count; i++) {
        char inside[PATH_MAX];
        if (listing && (access(path_format(inside, "%s/%s", path, names[i]->d_name), F_OK) == 0 ||
                        errno != ENOENT))
            end = stpcpy(stpcpy(end, names[i]->d_name), "/");
        free(names[i]);
    }
    free(names);
    if (!listing)
        error_set_errno(error, ENOMEM, "%s: cannot be read", path);
    return listing;
}
