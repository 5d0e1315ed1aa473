#include "show/request.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "base/helper.h"

static const char *size_parse_side(const char *text, uint32_t *side)
{
    char *end = NULL;
    unsigned long value = isdigit((unsigned char)*text) ? strtoul(text, &end, 10) : 0;
    *side = (uint32_t)value;
    return value >= 1 && value <= SHOW_SIZE_LIMIT ? end : NULL;
}

bool show_size_parse(const char *text, struct show_size *size)
{
    text = size_parse_side(text, &size->width);
    if (!text || tolower((unsigned char)*text) != 'x')
        return false;
    text = size_parse_side(text + 1, &size->height);
    return text && *text == '\0';
}

uint32_t show_memory_budget(void)
{
    // Boards share one memory between GPU and CPU. A sixteenth is 28 MiB on a 512 MB board.
    struct sysinfo system = {0};
    sysinfo(&system);
    uint64_t share = ((uint64_t)system.totalram * system.mem_unit >> 20) / 16;
    return share < 16 ? 16 : share > 512 ? 512 : (uint32_t)share;
}

pid_t show_request_start(const struct show_request *request, int show_fd, int messages_fd,
                         int sources_fd, struct error *error)
{
    const struct show_target *target = &request->target;
    char sizes[SHOW_TARGET_SIZES][24];
    char max_texture[12];
    char memory[12];
    snprintf(max_texture, sizeof max_texture, "%u", target->max_texture);
    snprintf(memory, sizeof memory, "%u", target->memory_mebibytes);

    const char *arguments[2 * SHOW_TARGET_SIZES + 16] = {
        "vitrine-load", "show", "--max-texture", max_texture, "--memory", memory,
    };
    size_t count = 6;
    for (uint32_t i = 0; i < target->size_count; i++) {
        snprintf(sizes[i], sizeof sizes[i], "%ux%u", target->sizes[i].width,
                 target->sizes[i].height);
        arguments[count++] = "--size";
        arguments[count++] = sizes[i];
    }
    if (request->notice) {
        arguments[count++] = "--notice";
        arguments[count++] = request->notice;
    }
    if (request->stored) {
        arguments[count++] = "--stored";
        arguments[count++] = request->stored;
    }
    arguments[count++] = "--";
    arguments[count] = request->path;

    const int fds[] = {-1, show_fd, messages_fd, [SHOW_SOURCES_FD] = sources_fd};
    return helper_spawn(arguments, fds, sources_fd < 0 ? 3 : 4, error);
}

struct show *show_request_run(const struct show_request *request, struct error *error)
{
    int fd = memfd_create("show", MFD_CLOEXEC);
    if (fd < 0) {
        error_set_errno(error, errno, "cannot make room for the show");
        return NULL;
    }
    *error = (struct error){0};
    pid_t pid = show_request_start(request, fd, -1, -1, error);
    struct show *show = NULL;
    if (pid >= 0 && helper_wait(pid, "vitrine-load", error) == 0)
        show = show_open(fd, error);
    close(fd);
    return show;
}
