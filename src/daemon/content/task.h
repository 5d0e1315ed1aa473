// Work that may block, on a thread of its own, with its end reported in the loop.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <systemd/sd-event.h>

// Runs one piece of work at a time. All zeros can be finished.
struct task {
    bool running;
    sd_event_source *source;
    pthread_t thread;
    int end_fd, cancel_fd;
    void (*work)(void *job, int cancel_fd); // `cancel_fd` turns readable when it should give up
    void *job;
    void (*done)(void *data, void *job);
    void *data;
};

// These two return 0, or a negative errno value.
int task_init(struct task *task, sd_event *loop, void (*done)(void *data, void *job), void *data);
int task_start(struct task *task, void (*work)(void *job, int cancel_fd), void *job);

void task_cancel(struct task *task);

// Cancels and waits. Returns the job whose end was not reported, or NULL.
void *task_finish(struct task *task);
