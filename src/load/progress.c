#include "load/progress.h"

#include <stdio.h>
#include <time.h>

#include "load/sandbox.h"

enum {
    PRINT_SECONDS = 2,
    PRINTER_STACK = 256 << 10,
};

void progress_begin_scene(struct progress *progress, size_t index, size_t count)
{
    sandbox_renew_time();
    progress->scene_count = count;
    progress->scene = index + 1;
}

void progress_set_step(struct progress *progress, const char *step)
{
    if (progress)
        progress->step = step;
}

static time_t seconds_on(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec;
}

// Work is measured in processor time, so a small file prints the same on a busy machine.
static void *progress_print(void *data)
{
    struct progress *progress = data;
    time_t start = seconds_on(CLOCK_MONOTONIC);
    for (time_t due = PRINT_SECONDS;;) {
        struct timespec wake = {.tv_sec = seconds_on(CLOCK_MONOTONIC) + 1};
        if (sem_clockwait(&progress->finished, CLOCK_MONOTONIC, &wake) == 0)
            return NULL;
        time_t work = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
        if (work < due)
            continue;
        due = work + PRINT_SECONDS;
        long long waited = seconds_on(CLOCK_MONOTONIC) - start;
        const char *step = progress->step;
        if (progress->scene)
            printf("loading scene %zu of %zu%s%s (%lld s)\n", (size_t)progress->scene,
                   (size_t)progress->scene_count, step ? ": " : "", step ? step : "", waited);
        else
            printf("reading the config (%lld s)\n", waited);
        fflush(stdout);
    }
}

void progress_start_printing(struct progress *progress)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PRINTER_STACK);
    sem_init(&progress->finished, 0, 0);
    progress->printing =
        pthread_create(&progress->printer, &attributes, progress_print, progress) == 0;
    pthread_attr_destroy(&attributes);
}

void progress_stop_printing(struct progress *progress)
{
    sem_post(&progress->finished);
    if (progress->printing)
        pthread_join(progress->printer, NULL);
    progress->printing = false;
    sem_destroy(&progress->finished);
}
