// Shows kept on disk, so that a boot maps one and starts no loader. These calls block.
#pragma once

#include "show/request.h"

enum {
    CACHE_SHOWS = 4, // two generations, each for the two targets that a boot may ask for
    CACHE_MEBIBYTES = 512,
};

// Covers the sources, the target, and the release and build of the loader.
struct hash cache_key(struct hash revision, const struct show_request *request);

// NULL where the show is absent or damaged.
struct show *cache_open(const char *folder, struct hash key);

// A file with no name, which cache_add can give one, or -1 where the disk allows none.
int cache_create_file(const char *folder);

// Keeps the file if it can, and drops the oldest others that are past the bounds.
void cache_add(const char *folder, struct hash key, int fd);
