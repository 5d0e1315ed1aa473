// The only way that the loader reads users' files. It lists each one, found or not, for watching,
// storing, push and pull, and it can read stored copies in their place.
#pragma once

#include <stddef.h>

#include "base/error.h"

struct source {
    const char *path; // lasts as long as the sources
    const char *data; // followed by a NUL
    size_t size;
};

// `list_fd` may be -1 and `stored` NULL; see show/request.h.
struct sources *sources_create(int list_fd, const char *stored, struct error *error);
void sources_destroy(struct sources *sources);

// From now on, refuses with EPERM any file outside the first source's folder, whether it is reached
// by an absolute path, by `..` or by a symbolic link.
void sources_confine(struct sources *sources);

// Reads `name`, which may use `\`, from the folder of the source `from`, or as it is where that is
// NULL. The error's code is ENOENT for a missing file.
bool sources_read(struct sources *sources, const char *from, const char *name, size_t limit,
                  struct source *source, struct error *error);

// Frees the bytes.
void source_finish(struct source *source);

// Lists the names in a folder, sorted and without dot files, in an array that ends in NULL and
// lasts as long as the sources. The error's code is ENOTDIR where `path` is a file.
const char *const *sources_list(struct sources *sources, const char *path, struct error *error);
