#include "remote/pull/download.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/file.h"

void download_init(struct download *download, const char *old, const char *partial)
{
    *download = (struct download){
        .partial = partial,
        .old_fd = old ? open(old, O_RDONLY | O_CLOEXEC) : -1,
        .new_fd = -1,
        .digester = digester_begin(),
    };
}

static bool download_fail(struct error *error)
{
    return error_set_errno(error, errno, "cannot be stored");
}

static bool download_matches(const struct download *download, const char *bytes, size_t size)
{
    char block[16 << 10];
    for (size_t done = 0; done < size; done += sizeof block) {
        size_t length = size - done < sizeof block ? size - done : sizeof block;
        if (read(download->old_fd, block, length) != (ssize_t)length ||
            memcmp(block, bytes + done, length) != 0)
            return false;
    }
    return true;
}

// Starts the new file with the bytes that it has in common with the old.
static bool download_diverge(struct download *download, struct error *error)
{
    download->new_fd = open(download->partial, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (download->new_fd < 0)
        return download_fail(error);
    for (off_t done = 0; (uint64_t)done < download->size;) {
        errno = EIO;
        size_t rest = (size_t)(download->size - (uint64_t)done);
        if (sendfile(download->new_fd, download->old_fd, &done, rest) <= 0)
            return download_fail(error);
    }
    return true;
}

bool download_write(void *data, const void *bytes, size_t size, struct error *error)
{
    struct download *download = data;
    bool same = download->new_fd < 0 && download_matches(download, bytes, size);
    if (!same && download->new_fd < 0 && !download_diverge(download, error))
        return false;
    if (!same && !file_write_all(download->new_fd, bytes, size))
        return download_fail(error);
    digester_add(download->digester, bytes, size);
    download->size += size;
    return true;
}

bool download_complete(struct download *download, struct digest *digest, bool *differs,
                       struct error *error)
{
    *digest = digester_end(download->digester);
    download->digester = NULL;
    char more;
    *differs = download->new_fd >= 0 || read(download->old_fd, &more, 1) != 0;
    if (!*differs)
        return true;
    if (download->new_fd < 0 && !download_diverge(download, error))
        return false;
    return fsync(download->new_fd) == 0 || download_fail(error);
}

void download_finish(struct download *download)
{
    if (download->digester)
        digester_end(download->digester);
    if (download->new_fd >= 0)
        unlink(download->partial);
    file_close(&download->old_fd);
    file_close(&download->new_fd);
}
