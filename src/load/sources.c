#include "load/sources.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/source_list.h"

// Owns the texts of its entry.
struct record {
    struct source_entry entry;
    uint32_t index;
    ARRAY(char *) names; // of a folder
};

struct sources {
    int list_fd;
    bool confined;
    void *records; // a search tree, by path
    uint32_t count;
    char *base;          // the first source's folder: empty, or ending in a slash
    char *stored_folder; // the same, of the stored copies; NULL when the files themselves are read
    struct source_list stored;
};

static char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return memory_format("%.*s", slash ? (int)(slash + 1 - path) : 0, path);
}

static char *path_as_folder(const char *path)
{
    return memory_format("%s%s", path, *path && path[strlen(path) - 1] != '/' ? "/" : "");
}

// Drops `.`, doubled slashes and each `name/..`.
static char *path_tidy(const char *path)
{
    char *copy = memory_format("%s", path);
    char *tidy = memory_allocate(strlen(path) + 2, 1);
    char *start = *path == '/' ? stpcpy(tidy, "/") : tidy;
    char *end = start;
    size_t depth = 0;
    char *rest = NULL;
    for (char *part = strtok_r(copy, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        bool up = strcmp(part, "..") == 0;
        if (up && depth > 0) {
            depth--;
            for (end--; end > start && end[-1] != '/';)
                end--;
        } else if (strcmp(part, ".") != 0) {
            depth += !up;
            end = stpcpy(stpcpy(end, part), "/");
        }
    }
    end[end > start ? -1 : 0] = '\0';
    free(copy);
    return tidy;
}

static int record_compare(const void *a, const void *b)
{
    return strcmp(((const struct record *)a)->entry.path, ((const struct record *)b)->entry.path);
}

static void record_destroy(void *data)
{
    struct record *record = data;
    for (size_t i = 0; i < record->names.count; i++)
        free(record->names.items[i]);
    free(record->names.items);
    free((char *)record->entry.path);
    free((char *)record->entry.name);
    free(record);
}

static struct record *sources_find(const struct sources *sources, const char *path)
{
    struct record key = {.entry.path = path};
    struct record **found = path ? tfind(&key, &sources->records, record_compare) : NULL;
    return found ? *found : NULL;
}

static struct record *record_create(struct sources *sources, const char *from, const char *name)
{
    const struct record *parent = sources_find(sources, from);
    bool absolute = from && (*name == '/' || *name == '\\');
    char *folder = parent && parent->entry.kind == SOURCE_FOLDER
                       ? path_as_folder(from)
                       : path_folder(from && !absolute ? from : "");
    char *path = memory_format("%s%s", folder, name);
    for (char *at = path + strlen(folder); from && (at = strchr(at, '\\'));)
        *at = '/';
    free(folder);
    if (!sources->base)
        sources->base = path_folder(path);

    absolute = absolute || (parent && parent->index > 0 && *parent->entry.name == '/');
    size_t skip = strlen(sources->base);
    if (absolute || strncmp(path, sources->base, skip) != 0)
        skip = 0;
    else if (skip)
        skip += strspn(path + skip, "/");
    struct record *record = memory_allocate(1, sizeof *record);
    record->entry = (struct source_entry){
        .path = path, .name = path_tidy(path + skip), .parent = parent ? parent->index : 0};
    return record;
}

// Takes the record, and returns the one that is kept for its path, or NULL.
static struct record *sources_add(struct sources *sources, struct record *record,
                                  struct error *error)
{
    const struct source_entry *entry = &record->entry;
    struct record *kept = sources_find(sources, entry->path);
    if (kept && entry->kind == SOURCE_FILE &&
        (kept->entry.kind != SOURCE_FILE || !hash_equal(kept->entry.hash, entry->hash))) {
        error_set(error, "%s: changed while it was being read; try again", entry->path);
        kept = NULL;
    } else if (!kept && sources->count == SOURCE_LIST_ENTRIES) {
        error_set(error, "%s: is past the limit of %d files", entry->path, SOURCE_LIST_ENTRIES);
    } else if (!kept && sources->list_fd >= 0 &&
               !source_list_write_entry(sources->list_fd, entry)) {
        error_set_errno(error, errno, "cannot write the list of sources");
    } else if (!kept) {
        record->index = sources->count++;
        if (!tsearch(record, &sources->records, record_compare))
            memory_fail();
        return record;
    }
    record_destroy(record);
    return kept;
}

static bool sources_allow(const struct sources *sources, const struct source_entry *entry,
                          struct error *error)
{
    if (!sources->confined)
        return true;
    char *base = realpath(*sources->base ? sources->base : ".", NULL);
    char *real = realpath(entry->path, NULL);
    char *inside = path_as_folder(base ? base : "");
    bool allowed = source_name_is_inside(entry->name) &&
                   (!real || (base && strncmp(real, inside, strlen(inside)) == 0));
    free(base);
    free(real);
    free(inside);
    if (allowed)
        return true;
    error_set(error, "%s: lies outside the config's folder, where remote content must stay",
              entry->path);
    error->code = EPERM;
    return false;
}

static char *sources_read_stored(const struct sources *sources, struct source_entry *entry,
                                 size_t *size, struct error *error)
{
    const struct source_entry *stored = source_list_find(&sources->stored, entry->path);
    if (!stored || stored->kind != SOURCE_FILE) {
        error_set_errno(error, ENOENT, "%s: cannot be read", entry->path);
        return NULL;
    }
    char hash[HASH_TEXT_SIZE];
    hash_format(stored->hash, hash);
    char *path = memory_format("%s%s", sources->stored_folder, hash);
    char *data = file_read(path, (size_t)stored->stamp.size, size, error);
    free(path);
    entry->stamp = stored->stamp;
    if (data && hash_equal(hash_bytes(data, *size), stored->hash))
        return data;
    free(data);
    error_set_errno(error, EIO, "%s: its stored copy is damaged", entry->path);
    return NULL;
}

static char *entry_read(struct source_entry *entry, size_t limit, size_t *size, struct error *error)
{
    // Stamped first, so that a write during the read makes the stamp stale.
    struct stat status;
    if (stat(entry->path, &status) == 0)
        entry->stamp = source_stamp_make(&status);
    return file_read(entry->path, limit, size, error);
}

struct sources *sources_create(int list_fd, const char *stored, struct error *error)
{
    struct sources *sources = memory_allocate(1, sizeof *sources);
    sources->list_fd = list_fd;
    sources->stored_folder = stored ? path_folder(stored) : NULL;
    if (list_fd >= 0 && !source_list_write_header(list_fd))
        error_set_errno(error, errno, "cannot write the list of sources");
    else if (!stored || source_list_read(&sources->stored, stored, error))
        return sources;
    sources_destroy(sources);
    return NULL;
}

void sources_destroy(struct sources *sources)
{
    if (!sources)
        return;
    tdestroy(sources->records, record_destroy);
    source_list_finish(&sources->stored);
    free(sources->stored_folder);
    free(sources->base);
    free(sources);
}

void sources_confine(struct sources *sources)
{
    sources->confined = true;
}

bool sources_read(struct sources *sources, const char *from, const char *name, size_t limit,
                  struct source *source, struct error *error)
{
    *source = (struct source){0};
    struct record *record = record_create(sources, from, name);
    struct source_entry *entry = &record->entry;
    size_t size = 0;
    char *data = NULL;
    if (sources->stored_folder)
        data = sources_read_stored(sources, entry, &size, error);
    else if (sources_allow(sources, entry, error))
        data = entry_read(entry, limit, &size, error);
    entry->stamp.size = data ? size : entry->stamp.size;
    if (data)
        entry->hash = hash_bytes(data, size);
    else
        entry->kind = error->code == ENOENT ? SOURCE_MISSING : SOURCE_UNREADABLE;

    record = sources_add(sources, record, error);
    if (!record || !data) {
        free(data);
        return false;
    }
    *source = (struct source){record->entry.path, data, size};
    return true;
}

void source_finish(struct source *source)
{
    free((char *)source->data);
    source->data = NULL;
    source->size = 0;
}

static char *sources_make_listing(const struct sources *sources, const char *path,
                                  struct error *error)
{
    if (!sources->stored_folder)
        return source_listing_make(path, error);
    const struct source_entry *stored = source_list_find(&sources->stored, path);
    if (stored && stored->kind == SOURCE_FOLDER)
        return memory_format("%s", stored->listing);
    error_set_errno(error, stored ? ENOTDIR : ENOENT, "%s: cannot be read", path);
    return NULL;
}

const char *const *sources_list(struct sources *sources, const char *path, struct error *error)
{
    char *listing = sources_make_listing(sources, path, error);
    if (!listing && error->code == ENOTDIR)
        return NULL;
    if (listing && !sources->base)
        sources->base = path_as_folder(path);
    struct record *record = record_create(sources, NULL, path);
    if (listing && sources->count == 0) {
        free((char *)record->entry.name);
        record->entry.name = memory_format(".");
    }
    if (listing)
        record->entry.kind = SOURCE_FOLDER;
    else
        record->entry.kind = error->code == ENOENT ? SOURCE_MISSING : SOURCE_UNREADABLE;
    record->entry.listing = listing;
    record = sources_add(sources, record, error);
    if (!listing || !record) {
        free(listing);
        return NULL;
    }
    record->entry.listing = NULL;
    if (!record->names.count) {
        char *rest = NULL;
        for (char *name = strtok_r(listing, "/", &rest); name; name = strtok_r(NULL, "/", &rest))
            *array_add(&record->names) = memory_format("%s", name);
        *array_add(&record->names) = NULL;
    }
    free(listing);
    return (const char *const *)record->names.items;
}
