#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int file_open_regular(const char *path, struct stat *status, struct error *error)
{
    // Opening a device can have effects of its own, so the kind is checked before as well as after.
    int fd = -1;
    bool found = stat(path, status) == 0;
    if (found && S_ISREG(status->st_mode)) {
        fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
        found = fd >= 0 && fstat(fd, status) == 0;
    }
    if (found && S_ISREG(status->st_mode))
        return fd;
    if (!found)
        error_set_errno(error, errno, "%s: cannot be read", path);
    else
        error_set(error, "%s: is %s, where a plain file is needed", path,
                  S_ISDIR(status->st_mode) ? "a folder" : "a device, pipe or socket");
    file_close(&fd);
    return -1;
}

static char *file_read_open(int fd, size_t limit, size_t expected, size_t *size)
{
    // Files in /proc and /sys report no true size, and any file can grow while it is read.
    size_t capacity = expected + 1;
    char *data = NULL;
    for (*size = 0; *size <= limit;) {
        if (!data || *size == capacity) {
            capacity = data ? 2 * capacity + 4096 : capacity;
            char *grown = realloc(data, capacity + 1);
            if (!grown)
                break;
            data = grown;
        }
        ssize_t got = read(fd, data + *size, capacity - *size);
        if (got == 0) {
            data[*size] = '\0';
            return data;
        }
        if (got < 0 && errno != EINTR)
            break;
        *size += got > 0 ? (size_t)got : 0;
    }
    int code = *size > limit ? EFBIG : errno;
    free(data);
    errno = code;
    return NULL;
}

char *file_read(const char *path, size_t limit, size_t *size, struct error *error)
{
    struct stat status;
    int fd = file_open_regular(path, &status, error);
    if (fd < 0)
        return NULL;
    char *data = NULL;
    errno = EFBIG;
    if ((unsigned long long)status.st_size <= limit)
        data = file_read_open(fd, limit, (size_t)status.st_size, size);
    if (!data && errno == EFBIG) {
        bool mebibytes = limit >= (1U << 20);
        error_set(error, "%s: is larger than the limit of %zu %s", path,
                  mebibytes ? limit >> 20 : limit, mebibytes ? "MiB" : "bytes");
        error->code = EFBIG;
    } else if (!data) {
        error_set_errno(error, errno, "%s: cannot be read", path);
    }
    close(fd);
    return data;
}

bool file_write_all(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t wrote = write(fd, (const char *)data + done, size - done);
        if (wrote < 0 && errno != EINTR)
            return false;
        done += wrote > 0 ? (size_t)wrote : 0;
    }
    return true;
}

bool file_sync_folder(const char *path, struct error *error)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    int fd = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = (fd >= 0 && fsync(fd) == 0) ||
                  error_set_errno(error, errno, "%s: its folder cannot be synced", path);
    file_close(&fd);
    return synced;
}

bool file_replace(const char *path, const void *data, size_t size, mode_t mode, struct error *error)
{
    char temporary[PATH_MAX];
    if (snprintf(temporary, sizeof temporary, "%s.new-XXXXXX", path) >= (int)sizeof temporary)
        return error_set_errno(error, ENAMETOOLONG, "%s: cannot be written", path);
    int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0)
        return error_set_errno(error, errno, "%s: cannot be written", path);
    bool written = fchmod(fd, mode) == 0 && file_write_all(fd, data, size) && fsync(fd) == 0 &&
                   rename(temporary, path) == 0;
    if (!written) {
        error_set_errno(error, errno, "%s: cannot be written", path);
        unlink(temporary);
    }
    close(fd);
    return written && file_sync_folder(path, error);
}

void file_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}
