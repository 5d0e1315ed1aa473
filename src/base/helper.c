#include "base/helper.h"

#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool helper_find(const char *name, char path[PATH_MAX], struct error *error)
{
    char self[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", self, sizeof self - 1);
    if (length < 0)
        return error_set_errno(error, errno, "cannot find %s through /proc/self/exe", name);
    self[length] = '\0';
    const char *folder = dirname(self);

    static const char *const places[] = {"", "/../libexec/vitrine"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (snprintf(path, PATH_MAX, "%s%s/%s", folder, places[i], name) < PATH_MAX &&
            access(path, X_OK) == 0)
            return true;
    return error_set(error, "%s is in neither %s nor %s%s; install Vitrine again", name, folder,
                     folder, places[1]);
}

static int helper_map_fds(posix_spawn_file_actions_t *actions, const int *fds, int count)
{
    // Each goes by way of a high number, because a source may be another one's destination.
    int spare = count;
    for (int i = 0; i < count; i++)
        spare = fds[i] >= spare ? fds[i] + 1 : spare;
    int code = 0;
    for (int i = 0; i < count && !code; i++)
        if (fds[i] >= 0)
            code = posix_spawn_file_actions_adddup2(actions, fds[i], spare + i);
    for (int i = 0; i < count && !code; i++)
        if (fds[i] >= 0)
            code = posix_spawn_file_actions_adddup2(actions, spare + i, i);
    return code ? code : posix_spawn_file_actions_addclosefrom_np(actions, count < 3 ? 3 : count);
}

pid_t helper_spawn_program(const char *path, const char *const *arguments, const int *fds,
                           int fd_count, struct error *error)
{
    sigset_t none;
    sigset_t all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);

    pid_t pid = -1;
    int code = helper_map_fds(&actions, fds, fd_count);
    if (!code)
        code = posix_spawnp(&pid, path, &actions, &attributes, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (code)
        error_set_errno(error, code, "cannot start %s", path);
    return code ? -1 : pid;
}

pid_t helper_spawn(const char *const *arguments, const int *fds, int fd_count, struct error *error)
{
    char path[PATH_MAX];
    if (!helper_find(arguments[0], path, error))
        return -1;
    return helper_spawn_program(path, arguments, fds, fd_count, error);
}

int helper_wait(pid_t pid, const char *name, struct error *error)
{
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0)
        error_set_errno(error, errno, "cannot wait for %s", name);
    else if (WIFEXITED(status))
        return WEXITSTATUS(status);
    else
        error_set(error, "%s was ended by a signal: %s", name, strsignal(WTERMSIG(status)));
    return -1;
}
