#include "remote/scratch.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"

_Noreturn static void scratch_fail(void)
{
    log_error("cannot keep a file in memory: %s", strerror(errno));
    _exit(1);
}

int scratch_create(const char *text)
{
    int fd = memfd_create("scratch", MFD_CLOEXEC);
    if (fd < 0 || !file_write_all(fd, text, text ? strlen(text) : 0) || lseek(fd, 0, SEEK_SET) < 0)
        scratch_fail();
    return fd;
}

char *scratch_read(int fd)
{
    struct stat status;
    if (fstat(fd, &status) < 0)
        scratch_fail();
    char *text = memory_allocate((size_t)status.st_size + 1, 1);
    if (pread(fd, text, (size_t)status.st_size, 0) < 0)
        scratch_fail();
    return text;
}
