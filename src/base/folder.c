#include "base/folder.h"

#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct place {
    const char *service, *system, *user, *home;
} places[] = {
    [FOLDER_CONFIG] = {"CONFIGURATION_DIRECTORY", "/etc", NULL, NULL},
    [FOLDER_STATE] = {"STATE_DIRECTORY", "/var/lib", "XDG_STATE_HOME", ".local/state"},
    [FOLDER_CACHE] = {"CACHE_DIRECTORY", "/var/cache", "XDG_CACHE_HOME", ".cache"},
    [FOLDER_RUNTIME] = {"RUNTIME_DIRECTORY", "/run", "XDG_RUNTIME_DIR", ".cache/run"},
};

static const char *variable_get(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

void folder_find(enum folder_role role, bool own, char path[PATH_MAX])
{
    const struct place *place = &places[role];
    own = own && place->user && geteuid() != 0;
    const char *value = variable_get(place->service);
    char first[PATH_MAX];
    if (value)
        path_make_absolute(path, path_format(first, "%.*s", (int)strcspn(value, ":"), value));
    else if (own && (value = variable_get(place->user)))
        path_format(path, "%s/vitrine", value);
    else if (own && (value = variable_get("HOME")))
        path_format(path, "%s/%s/vitrine", value, place->home);
    else
        path_format(path, "%s/vitrine", place->system);
}

char *path_format(char path[PATH_MAX], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path, PATH_MAX, format, arguments) >= PATH_MAX)
        *path = '\0';
    va_end(arguments);
    return path;
}

char *path_make_absolute(char path[PATH_MAX], const char *given)
{
    char here[PATH_MAX];
    if (*given == '/' || !getcwd(here, sizeof here))
        return path_format(path, "%s", given);
    return path_format(path, "%s%s%s", here, here[1] ? "/" : "", given);
}

bool folder_make_parents(const char *path, mode_t mode)
{
    char parent[PATH_MAX];
    path_format(parent, "%s", path);
    for (char *slash = parent; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (access(parent, F_OK) == 0)
            continue;
        // The mode is set apart from making the folder, so that the umask has no say. A sandboxed
        // service may not ask for the set-group-ID bit, and keeps the one that the folder inherits.
        if (mkdir(parent, mode & ACCESSPERMS) == 0)
            chmod(parent, mode);
        else if (errno != EEXIST)
            return false;
    }
    return true;
}

static int entry_remove(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, entry_remove, 16, FTW_DEPTH | FTW_PHYS);
}
