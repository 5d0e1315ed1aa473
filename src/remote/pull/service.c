#include "remote/pull/service.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/log.h"
#include "base/memory.h"
#include "remote/pull/digest.h"
#include "remote/scan.h"

// How long, on average, a poll that has come due waits for the timer's next tick.
#define TICK_WAIT 25.0

// The stamp counts time since boot and lies in RAM, so a boot starts with a poll.
static char *stamp_path(void)
{
    char folder[PATH_MAX];
    folder_find(FOLDER_RUNTIME, true, folder);
    return memory_format("%s/pull-due", folder);
}

static struct digest settings_digest(const struct pull *pull, double interval)
{
    char *text = memory_format("%s\n%s\n%.0f", pull->url, pull->keys ? pull->keys : "", interval);
    struct digest digest = digest_bytes(text, strlen(text));
    free(text);
    return digest;
}

bool service_is_due(const struct pull *pull, double interval)
{
    if (!getenv("TRIGGER_UNIT"))
        return true;
    char *path = stamp_path();
    size_t size;
    struct error ignored;
    char *text = file_read(path, 1024, &size, &ignored);
    const char *at = text;
    uint64_t due = 0;
    bool waiting = text && scan_word(&at, settings_digest(pull, interval).text) &&
                   scan_word(&at, " ") && scan_number(&at, &due) && (uint64_t)clock_now() < due;
    free(text);
    free(path);
    return !waiting;
}

void service_postpone(const struct pull *pull, double interval, bool soon)
{
    double wait = interval * (0.9 + 0.2 * arc4random() / UINT32_MAX) - TICK_WAIT;
    char *text = memory_format("%s %" PRId64 "\n", settings_digest(pull, interval).text,
                               clock_now() + clock_from_seconds(wait > 0 && !soon ? wait : 0));
    char *path = stamp_path();
    struct error error;
    if (!file_replace(path, text, strlen(text), 0600, &error))
        log_warning("%s", error.text);
    free(path);
    free(text);
}

void service_notify(const char *path, const char *problem)
{
    // The service owns this one file and not its folder, so the file is written in place.
    char *text = memory_format("%s%s", problem ? problem : "", problem ? "\n" : "");
    int fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0644);
    if (fd < 0 || !file_write_all(fd, text, strlen(text)) || ftruncate(fd, (off_t)strlen(text)) < 0)
        log_warning("%s: cannot be written: %s", path, strerror(errno));
    file_close(&fd);
    free(text);
}
