// A folder of our own that holds content on its way in, under the content's own names.
#pragma once

#include <limits.h>

#include "base/error.h"

// Whether `name` stays inside the folder: it is relative, and no part of it is empty, `.` or `..`.
bool tree_name_is_plain(const char *name);

// Makes `path` and the folders above it.
bool tree_make_folder(const char *path, struct error *error);

// Makes the folder `path`, and waits for its lock. Closing the result ends the lock; -1 on failure.
int tree_lock(const char *path, struct error *error);

// Makes the folders above `name`, in place of any files of those names, and gives its whole path.
bool tree_make_way(const char *folder, const char *name, char path[PATH_MAX], struct error *error);

// Removes the files below `folder` whose names are not to be kept, and folders that end up empty.
void tree_prune(const char *folder, bool (*keep)(void *data, const char *name), void *data);
