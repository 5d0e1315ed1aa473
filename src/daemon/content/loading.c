#include "daemon/content/loading.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/helper.h"
#include "daemon/content/cache.h"

// Keeps the first of the loader's messages until it ends. Returns 0, ETIMEDOUT or ECANCELED.
static int loading_listen(struct loading *loading, int messages_fd, int list_fd)
{
    char *text = loading->messages.text;
    int64_t deadline = 0;
    off_t listed = -1;
    for (size_t size = 0;;) {
        struct stat status;
        if (fstat(list_fd, &status) == 0 && status.st_size != listed) {
            listed = status.st_size;
            deadline = clock_now() + loading->patience_ms * MILLISECOND;
        }
        if (clock_now() >= deadline)
            return ETIMEDOUT;
        struct pollfd fds[] = {{loading->cancel_fd, POLLIN, 0}, {messages_fd, POLLIN, 0}};
        if (poll(fds, 2, (int)(loading->patience_ms / 16)) <= 0)
            continue;
        if (fds[0].revents)
            return ECANCELED;
        char spill[4096];
        size_t room = sizeof loading->messages.text - 1 - size;
        ssize_t got = read(messages_fd, room ? text + size : spill, room ? room : sizeof spill);
        if (got <= 0)
            return 0;
        size += room ? (size_t)got : 0;
    }
}

static bool loading_wait(struct loading *loading, pid_t pid, int messages_fd, int list_fd)
{
    struct error *messages = &loading->messages;
    const char *name = loading->request.path ? loading->request.path : "the built-in scene";
    int code = loading_listen(loading, messages_fd, list_fd);
    if (code)
        kill(pid, SIGKILL);
    struct error death = {0};
    int status = helper_wait(pid, "vitrine-load", &death);
    for (size_t end = strlen(messages->text); end && messages->text[end - 1] == '\n';)
        messages->text[--end] = '\0';
    if (code == ETIMEDOUT)
        error_set(messages, "%s: one file took over %u seconds to load; use a smaller one", name,
                  loading->patience_ms / 1000);
    else if (status < 0)
        error_prefix(messages, "%s: %s%s", name, death.text, *messages->text ? "\n" : "");
    else if (status > 0 && !*messages->text)
        error_set(messages, "%s: vitrine-load ended with status %d", name, status);
    messages->code = code;
    return status == 0 && !code;
}

static struct show *loading_try(struct loading *loading, int show_fd)
{
    struct error *messages = &loading->messages;
    *messages = (struct error){0};
    source_list_finish(&loading->list);
    int ends[2] = {-1, -1};
    int list_fd = memfd_create("sources", MFD_CLOEXEC);
    pid_t pid = -1;
    if (show_fd < 0 || list_fd < 0 || pipe2(ends, O_CLOEXEC) < 0)
        error_set_errno(messages, errno, "cannot start vitrine-load");
    else
        pid = show_request_start(&loading->request, show_fd, ends[1], list_fd, messages);
    file_close(&ends[1]);
    bool loaded = pid >= 0 && loading_wait(loading, pid, ends[0], list_fd);
    loaded = pid >= 0 && source_list_read_fd(&loading->list, list_fd, messages) && loaded;
    file_close(&ends[0]);
    file_close(&list_fd);
    return loaded ? show_open(show_fd, messages) : NULL;
}

static bool file_can_grow(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && posix_fallocate(fd, status.st_size, 1 << 20) == 0;
}

struct show *loading_run(struct loading *loading)
{
    int fd = cache_create_file(loading->cache);
    struct show *show = fd >= 0 ? loading_try(loading, fd) : NULL;
    int code = loading->messages.code;
    if (fd < 0 || (!show && code != ECANCELED && code != ETIMEDOUT && !file_can_grow(fd))) {
        file_close(&fd);
        fd = memfd_create("show", MFD_CLOEXEC);
        show = loading_try(loading, fd);
    }
    file_close(&fd);
    return show;
}
