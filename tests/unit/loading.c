#include "loading.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "load/build.h"

int memory_file(const void *data, size_t size, char path[32])
{
    int fd = memfd_create("test", MFD_CLOEXEC);
    if (fd < 0 || !file_write_all(fd, data, size))
        abort();
    snprintf(path, 32, "/proc/self/fd/%d", fd);
    return fd;
}

struct show *load_text(const char *text, size_t size)
{
    char path[32];
    int output = memory_file("", 0, path);
    int input = memory_file(text, size, path);
    const struct build_options options = {
        .request = {.path = path, .target = {{{640, 360}}, 1, 2048, 64}},
        .sources_fd = -1,
        .thorough = true,
    };
    struct show *show = NULL;
    struct error error;
    if (build_show(&options, output) && !(show = show_open(output, &error))) {
        fprintf(stderr, "%s\n", error.text);
        abort();
    }
    close(input);
    close(output);
    return show;
}
