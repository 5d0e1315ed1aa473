#include "daemon/content/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "base/source_list.h"

enum {
    MARK_LIMIT = 512,
    // An editor that saves by deleting or renaming the old file has the new one there in a moment.
    DELAY_WRITTEN = 2 * MILLISECOND,
    DELAY_REMOVED = 300 * MILLISECOND,
    READS_AT_ONCE = 16,
};

// What is known of a name in a watched folder, on the trail or not: the next trail may hold it.
struct mark {
    int watch;
    char *name;
    bool open;       // written to, and not closed since
    bool touched;    // since watch_begin
    uint32_t cookie; // of the rename that is taking the open file elsewhere
};

struct watch {
    int fd, mounts_fd;
    sd_event_source *source, *mounts_source;
    void (*changed)(void *data, int64_t delay);
    void *data;
    struct trail trail;
    bool noting, overflowed;
    struct mark marks[MARK_LIMIT];
    size_t mark_count;
};

static void watch_drop_idle_marks(struct watch *watch)
{
    size_t kept = 0;
    for (size_t i = 0; i < watch->mark_count; i++) {
        const struct mark *mark = &watch->marks[i];
        if (mark->open || (watch->noting && mark->touched))
            watch->marks[kept++] = *mark;
        else
            free(mark->name);
    }
    watch->mark_count = kept;
}

static struct mark *watch_mark(struct watch *watch, int folder, const char *name)
{
    for (size_t i = 0; i < watch->mark_count; i++)
        if (watch->marks[i].watch == folder && strcmp(watch->marks[i].name, name) == 0)
            return &watch->marks[i];
    if (watch->mark_count == MARK_LIMIT)
        watch_drop_idle_marks(watch);
    if (watch->mark_count == MARK_LIMIT) {
        watch->overflowed = true;
        for (size_t i = 0; i < watch->mark_count; i++)
            watch->marks[i].touched = false;
        return NULL;
    }
    struct mark *mark = &watch->marks[watch->mark_count];
    *mark = (struct mark){.watch = folder, .name = strdup(name)};
    watch->mark_count += mark->name != NULL;
    return mark->name ? mark : NULL;
}

static bool watch_take_cookie(struct watch *watch, uint32_t cookie)
{
    for (size_t i = 0; i < watch->mark_count; i++) {
        if (watch->marks[i].cookie == cookie) {
            watch->marks[i].cookie = 0;
            return true;
        }
    }
    return false;
}

static bool watch_covers(const struct watch *watch, int folder, const char *name)
{
    return trail_find(&watch->trail, folder, name) ||
           (source_name_is_model(name) && *name != '.' && trail_find(&watch->trail, folder, ""));
}

// A link is created too, and is never closed.
static bool step_is_new_file(const struct trail_step *step)
{
    struct stat status;
    return step && step->path && lstat(step->path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size == 0 && status.st_nlink == 1;
}

static void watch_take_event(struct watch *watch, const struct inotify_event *event)
{
    if (!event->len) {
        if (event->mask & IN_Q_OVERFLOW)
            watch_forget_writers(watch);
        if ((event->mask & IN_Q_OVERFLOW) || trail_find(&watch->trail, event->wd, NULL))
            watch->changed(watch->data, DELAY_REMOVED);
        return;
    }
    const struct trail_step *step = trail_find(&watch->trail, event->wd, event->name);
    struct mark spare = {0};
    struct mark *mark = watch_mark(watch, event->wd, event->name);
    mark = mark ? mark : &spare;
    mark->touched = watch->noting;
    if (event->mask & IN_MOVED_FROM)
        mark->cookie = mark->open ? event->cookie : 0;
    if (event->mask & IN_MOVED_TO)
        mark->open = watch_take_cookie(watch, event->cookie);
    else if (event->mask & IN_CREATE)
        mark->open = step_is_new_file(step);
    else if (!(event->mask & IN_ATTRIB))
        mark->open = event->mask & IN_MODIFY;

    if (mark->open && step && step->path && writer_probe(step->path) == WRITER_NONE)
        mark->open = false;
    if (!mark->open && watch_covers(watch, event->wd, event->name))
        watch->changed(watch->data,
                       event->mask & (IN_DELETE | IN_MOVED_FROM) ? DELAY_REMOVED : DELAY_WRITTEN);
}

static void watch_read(struct watch *watch)
{
    _Alignas(struct inotify_event) char events[4096];
    for (unsigned i = 0; i < READS_AT_ONCE; i++) {
        ssize_t size = read(watch->fd, events, sizeof events);
        if (size <= 0)
            break;
        for (size_t at = 0; at < (size_t)size;) {
            const struct inotify_event *event = (const void *)(events + at);
            watch_take_event(watch, event);
            at += sizeof *event + event->len;
        }
    }
}

static int watch_on_ready(sd_event_source *source, int fd, uint32_t events, void *data)
{
    (void)source, (void)events;
    struct watch *watch = data;
    if (fd == watch->fd)
        watch_read(watch);
    else if (!watch->noting)
        watch->changed(watch->data, DELAY_WRITTEN);
    else
        watch->overflowed = true;
    return 0;
}

struct watch *watch_create(sd_event *loop, void (*changed)(void *data, int64_t delay), void *data,
                           struct error *error)
{
    struct watch *watch = calloc(1, sizeof *watch);
    if (!watch) {
        error_set_errno(error, ENOMEM, "cannot watch the config");
        return NULL;
    }
    watch->changed = changed;
    watch->data = data;
    // Without inotify every trail is partial, and the files are polled.
    watch->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (watch->fd >= 0 &&
        sd_event_add_io(loop, &watch->source, watch->fd, EPOLLIN, watch_on_ready, watch) < 0)
        file_close(&watch->fd);
    // inotify says nothing when a USB stick is mounted over a folder on the trail.
    watch->mounts_fd = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC);
    if (watch->mounts_fd >= 0)
        sd_event_add_io(loop, &watch->mounts_source, watch->mounts_fd, EPOLLPRI, watch_on_ready,
                        watch);
    return watch;
}

void watch_destroy(struct watch *watch)
{
    if (!watch)
        return;
    sd_event_source_disable_unref(watch->source);
    sd_event_source_disable_unref(watch->mounts_source);
    file_close(&watch->fd);
    file_close(&watch->mounts_fd);
    trail_finish(&watch->trail);
    for (size_t i = 0; i < watch->mark_count; i++)
        free(watch->marks[i].name);
    free(watch);
}

int watch_begin(struct watch *watch)
{
    watch_read(watch);
    watch_drop_idle_marks(watch);
    for (size_t i = 0; i < watch->mark_count; i++)
        watch->marks[i].touched = false;
    watch->noting = true;
    watch->overflowed = false;
    return watch->fd;
}

const struct trail *watch_trail(const struct watch *watch)
{
    return &watch->trail;
}

void watch_follow(struct watch *watch, struct trail *trail)
{
    struct trail before = watch->trail;
    watch->trail = *trail;
    *trail = (struct trail){0};
    for (size_t i = 0; i < before.count; i++)
        if (!trail_find(&watch->trail, before.steps[i].watch, NULL))
            inotify_rm_watch(watch->fd, before.steps[i].watch);
    if (watch->trail.partial && !before.partial)
        log_warning("not every folder can be watched, so changes are looked for every few seconds");
    trail_finish(&before);

    watch_read(watch);
    watch->noting = false;
    for (size_t i = 0; i < watch->mark_count; i++) {
        struct mark *mark = &watch->marks[i];
        mark->open = mark->open && trail_find(&watch->trail, mark->watch, NULL);
        if (mark->touched && !mark->open && watch_covers(watch, mark->watch, mark->name))
            watch->changed(watch->data, DELAY_WRITTEN);
    }
    watch->trail.partial |= watch->overflowed;
}

const char *watch_find_open(struct watch *watch)
{
    for (size_t i = 0; i < watch->mark_count; i++) {
        struct mark *mark = &watch->marks[i];
        const struct trail_step *step = trail_find(&watch->trail, mark->watch, mark->name);
        if (!mark->open || !step || !step->path)
            continue;
        mark->open = writer_probe(step->path) != WRITER_NONE;
        if (mark->open)
            return step->path;
    }
    return NULL;
}

void watch_forget_writers(struct watch *watch)
{
    for (size_t i = 0; i < watch->mark_count; i++)
        watch->marks[i].open = false;
}
