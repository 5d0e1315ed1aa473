#include "daemon/content/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/helper.h"
#include "base/source_list.h"

struct hash cache_key(struct hash revision, const struct show_request *request)
{
    // The loader's inode is left out, because some file systems number them anew at each boot.
    struct error error;
    char loader[PATH_MAX];
    struct stat status = {0};
    if (helper_find("vitrine-load", loader, &error))
        stat(loader, &status);
    struct source_stamp stamp = source_stamp_make(&status);
    const uint64_t build[] = {SHOW_VERSION, stamp.size, stamp.modified};
    const char *path = request->path ? request->path : "";
    const struct hash parts[] = {
        revision,
        hash_bytes(path, strlen(path)),
        hash_bytes(&request->target, sizeof request->target),
        hash_bytes(VITRINE_VERSION, sizeof VITRINE_VERSION),
        hash_bytes(build, sizeof build),
    };
    return hash_bytes(parts, sizeof parts);
}

static char *cache_path(char path[PATH_MAX], const char *folder, struct hash key)
{
    char name[HASH_TEXT_SIZE];
    hash_format(key, name);
    return path_format(path, "%s/%s.show", folder, name);
}

struct show *cache_open(const char *folder, struct hash key)
{
    char path[PATH_MAX];
    struct error error;
    struct stat status;
    int fd = file_open_regular(cache_path(path, folder, key), &status, &error);
    struct show *show = fd >= 0 ? show_open(fd, &error) : NULL;
    file_close(&fd);
    return show;
}

int cache_create_file(const char *folder)
{
    char inside[PATH_MAX];
    folder_make_parents(path_format(inside, "%s/", folder), 0755);
    return open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0644);
}

// Returns whether it dropped one.
static bool cache_drop_oldest(const char *folder, const char *spared)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return false;
    char oldest[PATH_MAX] = "";
    uint64_t oldest_time = UINT64_MAX;
    uint64_t bytes = 0;
    unsigned count = 0;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        char path[PATH_MAX];
        struct stat status;
        const char *ending = strrchr(entry->d_name, '.');
        if (!ending || strcmp(ending, ".show") != 0 ||
            lstat(path_format(path, "%s/%s", folder, entry->d_name), &status) < 0)
            continue;
        struct source_stamp stamp = source_stamp_make(&status);
        count++;
        bytes += stamp.size;
        if (stamp.modified <= oldest_time && strcmp(path, spared) != 0) {
            oldest_time = stamp.modified;
            path_format(oldest, "%s", path);
        }
    }
    closedir(entries);
    return (count > CACHE_SHOWS || bytes >> 20 >= CACHE_MEBIBYTES) && unlink(oldest) == 0;
}

void cache_add(const char *folder, struct hash key, int fd)
{
    char path[PATH_MAX];
    char unnamed[PATH_MAX];
    cache_path(path, folder, key);
    path_format(unnamed, "/proc/self/fd/%d", fd);
    if (fsync(fd) < 0)
        return;
    unlink(path);
    if (linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW) < 0)
        return;
    while (cache_drop_oldest(folder, path))
        continue;
    struct error error;
    file_sync_folder(path, &error);
}
