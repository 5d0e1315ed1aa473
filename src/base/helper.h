// Starts Vitrine's own helper programs, from beside this one or from ../libexec/vitrine.
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "base/error.h"

bool helper_find(const char *name, char path[PATH_MAX], struct error *error);

// Runs the helper `arguments[0]` with default signal handling, or returns -1. `fds[i]` becomes its
// descriptor i; where that is negative, it inherits ours.
pid_t helper_spawn(const char *const *arguments, const int *fds, int fd_count, struct error *error);

// The same for any program. A `path` with no slash is looked up in PATH.
pid_t helper_spawn_program(const char *path, const char *const *arguments, const int *fds,
                           int fd_count, struct error *error);

// Waits, and returns the exit status. Death by a signal gives -1 and an error that says so.
int helper_wait(pid_t pid, const char *name, struct error *error);
