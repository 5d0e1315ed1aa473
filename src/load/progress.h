// Follows a load from scene to scene: renews its time limit, and can tell a waiting user about it.
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>

// All zeros is the start.
struct progress {
    atomic_size_t scene, scene_count; // both 0 while the config is read
    const char *_Atomic step;         // within the scene, or NULL
    bool printing;
    pthread_t printer;
    sem_t finished;
};

void progress_begin_scene(struct progress *progress, size_t index, size_t count);

// `step` is a literal, such as "simplifying", or NULL. So may `progress` be.
void progress_set_step(struct progress *progress, const char *step);

// Between these, a line goes to standard output after every two seconds of work.
void progress_start_printing(struct progress *progress);
void progress_stop_printing(struct progress *progress);
