// Where Vitrine keeps things, and work on whole folders.
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "base/error.h"

#define FOLDER_CONFIG_NAME "vitrine.ini"

enum folder_role {
    FOLDER_CONFIG,
    FOLDER_STATE,
    FOLDER_CACHE,
    FOLDER_RUNTIME,
};

// Where systemd's variable says, else the usual place for root or, with `own`, for this user.
void folder_find(enum folder_role role, bool own, char path[PATH_MAX]);

// A path that is too long comes out empty, which no system call takes.
__attribute__((format(printf, 2, 3))) char *path_format(char path[PATH_MAX], const char *format,
                                                        ...);

// Puts the working folder before a relative path, and resolves no link.
char *path_make_absolute(char path[PATH_MAX], const char *given);

// Makes every folder that is missing above `path`. On failure errno says why.
bool folder_make_parents(const char *path, mode_t mode);

// Removes a file, or a folder and all in it. It follows no link.
void folder_remove(const char *path);
