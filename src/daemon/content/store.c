#include "daemon/content/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"

#define STAGED_PREFIX "staged-"
#define LIST_NAME "sources"

static void index_insert(struct store_index *index, unsigned long number)
{
    for (size_t i = 0; i < index->count; i++) {
        if (number > index->numbers[i]) {
            unsigned long older = index->numbers[i];
            index->numbers[i] = number;
            number = older;
        }
    }
    if (index->count < STORE_GENERATIONS)
        index->numbers[index->count++] = number;
}

struct store_index store_index(const char *store)
{
    struct store_index index = {0};
    DIR *entries = opendir(store);
    if (!entries)
        return index;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (entry->d_name[strspn(entry->d_name, "0123456789")] == '\0')
            index_insert(&index, strtoul(entry->d_name, NULL, 10));
    closedir(entries);
    return index;
}

char *store_list_path(char path[PATH_MAX], const char *store, unsigned long number)
{
    return path_format(path, "%s/%lu/" LIST_NAME, store, number);
}

static int file_create(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
}

static bool entry_copy(const struct source_entry *entry, const char *to, struct error *error)
{
    int fd = file_create(to);
    if (fd < 0)
        return errno == EEXIST || error_set_errno(error, errno, "%s: cannot be written", to);
    bool copied = source_entry_verify(entry, entry->path, fd, error);
    if (!copied && error->code == ENOENT)
        error->code = ESTALE;
    close(fd);
    return copied;
}

static bool entry_stage(const struct source_entry *entry, const char *store,
                        const struct store_index *index, const char *staged, struct error *error)
{
    char name[HASH_TEXT_SIZE];
    char from[PATH_MAX];
    char to[PATH_MAX];
    hash_format(entry->hash, name);
    path_format(to, "%s/%s", staged, name);
    for (size_t i = 0; i < index->count; i++)
        if (link(path_format(from, "%s/%lu/%s", store, index->numbers[i], name), to) == 0)
            return true;
    return entry_copy(entry, to, error);
}

bool store_stage(const char *store, const struct source_list *list, char staged[PATH_MAX],
                 struct error *error)
{
    path_format(staged, "%s/" STAGED_PREFIX "XXXXXX", store);
    if (!folder_make_parents(staged, 0755) || !mkdtemp(staged)) {
        *staged = '\0';
        return error_set_errno(error, errno, "%s: cannot be written", store);
    }
    char path[PATH_MAX];
    int fd = file_create(path_format(path, "%s/" LIST_NAME, staged));
    bool copied = (fd >= 0 && source_list_write(fd, list)) ||
                  error_set_errno(error, errno, "%s: cannot be written", store);
    file_close(&fd);
    struct store_index index = store_index(store);
    for (size_t i = 0; copied && i < list->count; i++)
        if (list->entries[i].kind == SOURCE_FILE)
            copied = entry_stage(&list->entries[i], store, &index, staged, error);
    if (!copied) {
        folder_remove(staged);
        *staged = '\0';
    }
    return copied;
}

static bool path_sync(const char *path, struct error *error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool synced =
        (fd >= 0 && fsync(fd) == 0) || error_set_errno(error, errno, "%s: cannot be synced", path);
    file_close(&fd);
    return synced;
}

// A copy that is shared with an older generation may have rotted there.
static bool entry_secure(const struct source_entry *entry, const char *staged, struct error *error)
{
    char name[HASH_TEXT_SIZE];
    char path[PATH_MAX];
    hash_format(entry->hash, name);
    path_format(path, "%s/%s", staged, name);
    bool whole = source_entry_verify(entry, path, -1, error) ||
                 (unlink(path) == 0 && entry_copy(entry, path, error));
    return whole && path_sync(path, error);
}

bool store_commit(const char *store, const char *staged, struct error *error)
{
    char path[PATH_MAX];
    struct source_list list;
    bool synced = source_list_read(&list, path_format(path, "%s/" LIST_NAME, staged), error) &&
                  path_sync(path, error);
    for (size_t i = 0; synced && i < list.count; i++)
        if (list.entries[i].kind == SOURCE_FILE)
            synced = entry_secure(&list.entries[i], staged, error);
    source_list_finish(&list);
    if (!synced || !path_sync(staged, error))
        return false;
    if (rename(staged, path_format(path, "%s/%lu", store, store_index(store).numbers[0] + 1)) < 0)
        return error_set_errno(error, errno, "%s: cannot be written", store);
    return path_sync(store, error) && file_sync_folder(store, error);
}

void store_prune(const char *store, bool (*wanted)(const void *data, struct hash revision),
                 const void *data)
{
    struct store_index index = store_index(store);
    struct hash newest = {0};
    bool spared = false;
    for (size_t i = 0; i < index.count; i++) {
        char path[PATH_MAX];
        struct source_list list;
        struct error error;
        bool read = source_list_read(&list, store_list_path(path, store, index.numbers[i]), &error);
        struct hash revision = source_list_revision(&list);
        source_list_finish(&list);
        if (i == 0) {
            newest = revision;
        } else if (!spared && read && !hash_equal(revision, newest) && wanted(data, revision)) {
            spared = true;
        } else {
            // Without its list, what a power cut leaves of it is no generation.
            unlink(path);
            folder_remove(path_format(path, "%s/%lu", store, index.numbers[i]));
        }
    }
}

void store_sweep(const char *store)
{
    DIR *entries = opendir(store);
    if (!entries)
        return;
    char path[PATH_MAX];
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (strncmp(entry->d_name, STAGED_PREFIX, strlen(STAGED_PREFIX)) == 0)
            folder_remove(path_format(path, "%s/%s", store, entry->d_name));
    closedir(entries);
}
