#include "daemon/content/trail.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"

enum {
    LINK_LIMIT = 40, // the kernel's
    // Writes are reported only where the files lie, so that a busy /tmp or /var wakes nobody.
    NAME_EVENTS = IN_CREATE | IN_DELETE | IN_MOVE | IN_ATTRIB,
    WRITE_EVENTS = IN_MODIFY | IN_CLOSE_WRITE,
};

static void trail_add_step(struct trail *trail, int inotify_fd, const char *folder,
                           const char *name, const char *file)
{
    uint32_t events = NAME_EVENTS | (file || !*name ? WRITE_EVENTS : 0);
    int watch = inotify_add_watch(inotify_fd, *folder ? folder : "/",
                                  events | IN_MASK_ADD | IN_ONLYDIR | IN_EXCL_UNLINK);
    if (watch < 0) {
        // A folder on the way may be closed to listing, as home folders are.
        trail->partial |= errno != ENOENT && errno != ENOTDIR && (errno != EACCES || file);
        return;
    }
    if (trail->count == trail->capacity) {
        size_t capacity = 2 * trail->capacity + 16;
        struct trail_step *steps = reallocarray(trail->steps, capacity, sizeof *steps);
        if (!steps) {
            trail->partial = true;
            return;
        }
        trail->steps = steps;
        trail->capacity = capacity;
    }
    struct trail_step step = {watch, strdup(name), file ? strdup(file) : NULL};
    if (step.name) {
        trail->steps[trail->count++] = step;
    } else {
        trail->partial = true;
        free(step.path);
    }
}

// Each folder is watched before the name in it is looked at, so that no change falls in between.
void trail_add(struct trail *trail, int inotify_fd, const char *path, bool listed)
{
    char folder[PATH_MAX] = "";
    char rest[PATH_MAX];
    path_make_absolute(rest, path);
    unsigned links = 0;
    for (char *next = rest; next;) {
        const char *name = strsep(&next, "/");
        if (!*name || strcmp(name, ".") == 0)
            continue;
        if (strcmp(name, "..") == 0) {
            char *slash = strrchr(folder, '/');
            *(slash ? slash : folder) = '\0';
            continue;
        }
        trail_add_step(trail, inotify_fd, folder, name, next || listed ? NULL : path);
        char here[PATH_MAX];
        char target[PATH_MAX];
        ssize_t size = readlink(path_format(here, "%s/%s", folder, name), target, PATH_MAX - 1);
        if (size < 0 ? errno != EINVAL : ++links > LINK_LIMIT)
            return;
        if (size < 0) {
            path_format(folder, "%s", here);
            continue;
        }
        path_format(here, "%.*s%s%s", (int)size, target, next ? "/" : "", next ? next : "");
        next = path_format(rest, "%s", here);
        if (*rest == '/')
            *folder = '\0';
    }
    if (listed)
        trail_add_step(trail, inotify_fd, folder, "", NULL);
}

static int step_compare(const void *left, const void *right)
{
    const struct trail_step *a = left;
    const struct trail_step *b = right;
    if (a->watch != b->watch)
        return a->watch < b->watch ? -1 : 1;
    return a->name && b->name ? strcmp(a->name, b->name) : 0;
}

void trail_sort(struct trail *trail)
{
    if (!trail->count)
        return;
    qsort(trail->steps, trail->count, sizeof *trail->steps, step_compare);
    struct trail_step *kept = trail->steps;
    for (struct trail_step *step = kept + 1; step < trail->steps + trail->count; step++) {
        if (step_compare(kept, step) != 0) {
            *++kept = *step;
            continue;
        }
        free(step->name);
        if (kept->path)
            free(step->path);
        else
            kept->path = step->path;
    }
    trail->count = (size_t)(kept + 1 - trail->steps);
}

const struct trail_step *trail_find(const struct trail *trail, int watch, const char *name)
{
    const struct trail_step key = {watch, (char *)name, NULL};
    return trail->count ? bsearch(&key, trail->steps, trail->count, sizeof key, step_compare)
                        : NULL;
}

void trail_finish(struct trail *trail)
{
    for (size_t i = 0; i < trail->count; i++) {
        free(trail->steps[i].name);
        free(trail->steps[i].path);
    }
    free(trail->steps);
    *trail = (struct trail){0};
}

// These refuse a lease whenever their server has not delegated the file.
static bool file_is_remote(int fd)
{
    struct statfs system;
    uint32_t kind = fstatfs(fd, &system) == 0 ? (uint32_t)system.f_type : 0;
    return kind == NFS_SUPER_MAGIC || kind == CIFS_SUPER_MAGIC || kind == SMB2_SUPER_MAGIC;
}

enum writer writer_probe(const char *path)
{
    struct stat status;
    struct error error;
    int fd = file_open_regular(path, &status, &error);
    if (fd < 0)
        return WRITER_NONE;
    // A read lease is refused while there is a writer. One that comes during the lease raises a
    // signal, so a signal that is ignored by default takes the place of SIGIO.
    enum writer writer = WRITER_UNKNOWN;
    if (!file_is_remote(fd) && fcntl(fd, F_SETSIG, SIGURG) == 0) {
        if (fcntl(fd, F_SETLEASE, F_RDLCK) == 0) {
            fcntl(fd, F_SETLEASE, F_UNLCK);
            writer = WRITER_NONE;
        } else if (errno == EAGAIN) {
            writer = WRITER_PRESENT;
        }
    }
    close(fd);
    return writer;
}
