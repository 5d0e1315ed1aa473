#include "daemon/opening.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/timerfd.h>
#include <sys/timex.h>
#include <time.h>
#include <unistd.h>

#include "base/log.h"
#include "play/hours.h"

enum {
    DOUBT_SECONDS = 60,
    START_OF_2025 = 1735689600,
};

static long long rtc_read(const char *path)
{
    char text[32] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    long long value = fgets(text, sizeof text, file) ? strtoll(text, NULL, 10) : 0;
    fclose(file);
    return value;
}

// A board with no clock of its own starts from the time of its last shutdown, or of its image.
static bool wall_clock_is_right(void)
{
    // Whatever keeps the time tells the kernel its error, which is 16 seconds until then.
    struct timex state = {0};
    if (adjtimex(&state) >= 0 && state.maxerror < 16000000)
        return true;
    if (access("/run/systemd/timesync/synchronized", F_OK) == 0)
        return true;
    // A hardware clock with no battery, as on most Pi 5s, counts from 1970 or 2000.
    return rtc_read("/sys/class/rtc/rtc0/hctosys") == 1 &&
           rtc_read("/sys/class/rtc/rtc0/since_epoch") > START_OF_2025;
}

static int64_t local_offset_at(int64_t time)
{
    time_t seconds = (time_t)time;
    struct tm local;
    return localtime_r(&seconds, &local) ? local.tm_gmtoff : 0;
}

// The C library has no other way to ask about a zone than to make it the process's own.
static struct hours_state display_check_hours(const struct show *show,
                                              const struct show_display *display, int64_t time)
{
    const char *zone = show_text(show, display->timezone);
    const char *own = *zone ? getenv("TZ") : NULL;
    char *saved = own ? strdup(own) : NULL;
    if (*zone)
        setenv("TZ", zone, true);
    tzset();
    struct hours_state state = hours_check(show->periods + display->periods.first,
                                           display->periods.count, time, local_offset_at);
    if (saved)
        setenv("TZ", saved, true);
    else if (*zone)
        unsetenv("TZ");
    free(saved);
    return state;
}

static int opening_on_timer(sd_event_source *source, int fd, uint32_t events, void *data)
{
    (void)source, (void)events;
    struct opening *opening = data;
    uint64_t count;
    // ECANCELED says that the clock was set.
    if (read(fd, &count, sizeof count) > 0 || errno == ECANCELED)
        opening->due = true;
    return 0;
}

static int opening_on_etc(sd_event_source *source, const struct inotify_event *event, void *data)
{
    (void)source;
    struct opening *opening = data;
    if (!event->len || strcmp(event->name, "localtime") == 0)
        opening->due = true;
    return 0;
}

// sd-event's own timers do not fire when the clock is set back, so this one is ours.
static bool opening_start(struct opening *opening)
{
    int fd = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK);
    if (fd < 0)
        return false;
    if (sd_event_add_io(opening->loop, &opening->timer, fd, EPOLLIN, opening_on_timer, opening) <
        0) {
        close(fd);
        return false;
    }
    sd_event_source_set_io_fd_own(opening->timer, true);
    sd_event_add_inotify(opening->loop, &opening->zone, "/etc",
                         IN_CREATE | IN_MOVED_TO | IN_ONLYDIR, opening_on_etc, opening);
    return true;
}

static void opening_set_timer(struct opening *opening, int64_t until)
{
    struct itimerspec when = {.it_value.tv_sec = until == NEVER ? 0 : (time_t)until};
    // It fails with ECANCELED if the clock has been set since the timer was last read.
    if (timerfd_settime(sd_event_source_get_io_fd(opening->timer),
                        TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &when, NULL) < 0)
        opening->due = errno == ECANCELED;
}

static struct hours_state opening_judge(struct opening *opening, const struct output *output)
{
    const struct schedule *schedule = &output->schedule;
    // With no timer to open it again, a screen must not be closed.
    if (!schedule->display->periods.count || (!opening->timer && !opening_start(opening)))
        return (struct hours_state){true, NEVER};
    // time() reads a coarser clock, which can still be short of the second that the timer awaited.
    struct timespec wall;
    clock_gettime(CLOCK_REALTIME, &wall);
    opening->trusted = opening->trusted || wall_clock_is_right();
    if (opening->trusted)
        return display_check_hours(schedule->show, schedule->display, wall.tv_sec);
    if (!opening->doubted)
        log_warning("the clock has not been set, so screens stay on whatever their hours; "
                    "connect a network or fit a hardware clock");
    opening->doubted = true;
    return (struct hours_state){true, wall.tv_sec + DOUBT_SECONDS};
}

void opening_step(struct opening *opening, struct displays *displays, int64_t epoch, int64_t now)
{
    bool judged = opening->due;
    int64_t until = NEVER;
    for (size_t i = 0; i < displays->output_count; i++) {
        struct output *output = displays->outputs[i];
        if (!output->schedule.show)
            continue;
        if (opening->due || !output->hours_known) {
            struct hours_state state = opening_judge(opening, output);
            output_set_closed(output, !state.open, epoch, now);
            output->hours_until = state.until;
            output->hours_known = judged = true;
        }
        until = MIN(until, output->hours_until);
    }
    opening->due = false;
    if (judged && opening->timer)
        opening_set_timer(opening, until);
}

void opening_finish(struct opening *opening)
{
    sd_event_source_unref(opening->zone);
    sd_event_source_unref(opening->timer);
}
