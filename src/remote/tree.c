#include "remote/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"

// Whoever of the group comes next must be able to tidy up.
#define FOLDER_MODE (S_ISGID | 0775)

bool tree_name_is_plain(const char *name)
{
    for (;; name++) {
        size_t length = strcspn(name, "/");
        if (length <= 2 && strspn(name, ".") == length)
            return false;
        name += length;
        if (*name == '\0')
            return true;
    }
}

bool tree_make_folder(const char *path, struct error *error)
{
    char inside[PATH_MAX];
    return folder_make_parents(path_format(inside, "%s/", path), FOLDER_MODE) ||
           error_set_errno(error, errno, "%s: cannot be made", path);
}

int tree_lock(const char *path, struct error *error)
{
    if (!tree_make_folder(path, error))
        return -1;
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)) < 0) {
        error_set_errno(error, errno, "%s: cannot be locked", path);
        file_close(&fd);
    }
    return fd;
}

bool tree_make_way(const char *folder, const char *name, char path[PATH_MAX], struct error *error)
{
    for (const char *slash = name; (slash = strchr(slash + 1, '/'));)
        unlink(path_format(path, "%s/%.*s", folder, (int)(slash - name), name));
    errno = ENAMETOOLONG;
    return (*path_format(path, "%s/%s", folder, name) && folder_make_parents(path, FOLDER_MODE)) ||
           error_set_errno(error, errno, "%s: cannot be stored", name);
}

void tree_prune(const char *folder, bool (*keep)(void *data, const char *name), void *data)
{
    FTS *walk = fts_open((char *const[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_XDEV, NULL);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_level == FTS_ROOTLEVEL || entry->fts_info == FTS_D)
            continue;
        if (entry->fts_info == FTS_DP)
            rmdir(entry->fts_accpath);
        else if (!keep(data, entry->fts_path + strlen(folder) + 1))
            unlink(entry->fts_accpath);
    }
    if (walk)
        fts_close(walk);
}
