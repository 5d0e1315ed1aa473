#include "daemon/content/task.h"

#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

static void *task_run(void *data)
{
    struct task *task = data;
    task->work(task->job, task->cancel_fd);
    eventfd_write(task->end_fd, 1);
    return NULL;
}

static void *task_join(struct task *task)
{
    if (!task->running)
        return NULL;
    pthread_join(task->thread, NULL);
    task->running = false;
    eventfd_t count;
    eventfd_read(task->end_fd, &count);
    eventfd_read(task->cancel_fd, &count);
    return task->job;
}

static int task_on_end(sd_event_source *source, int fd, uint32_t events, void *data)
{
    (void)source, (void)fd, (void)events;
    struct task *task = data;
    task->done(task->data, task_join(task));
    return 0;
}

int task_init(struct task *task, sd_event *loop, void (*done)(void *data, void *job), void *data)
{
    *task = (struct task){.done = done, .data = data};
    task->end_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    task->cancel_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (task->end_fd < 0 || task->cancel_fd < 0)
        return -errno;
    int code = sd_event_add_io(loop, &task->source, task->end_fd, EPOLLIN, task_on_end, task);
    return code < 0 ? code : 0;
}

int task_start(struct task *task, void (*work)(void *job, int cancel_fd), void *job)
{
    task->work = work;
    task->job = job;
    // Signals are the loop's alone.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int code = pthread_create(&task->thread, NULL, task_run, task);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    task->running = code == 0;
    return -code;
}

void task_cancel(struct task *task)
{
    if (task->running)
        eventfd_write(task->cancel_fd, 1);
}

void *task_finish(struct task *task)
{
    if (!task->done)
        return NULL;
    task_cancel(task);
    void *job = task_join(task);
    sd_event_source_disable_unref(task->source);
    close(task->end_fd);
    close(task->cancel_fd);
    *task = (struct task){0};
    return job;
}
