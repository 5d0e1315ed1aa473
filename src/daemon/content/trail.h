// Every name that leads to a set of files, links and folders on the way included, as inotify
// reports it. Making a trail blocks.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct trail_step {
    int watch;  // inotify's number for the folder
    char *name; // "" stands for any name in a folder that is listed
    char *path; // where the step is a file's last, that file's path; otherwise NULL
};

// All zeros is empty.
struct trail {
    struct trail_step *steps;
    size_t count, capacity;
    bool partial; // some folder could not be watched
};

// Watches the way to `path`, as far as it exists. With `listed`, also the names in that folder.
void trail_add(struct trail *trail, int inotify_fd, const char *path, bool listed);

// Must come between adding and finding.
void trail_sort(struct trail *trail);

// A NULL name finds any step in that folder.
const struct trail_step *trail_find(const struct trail *trail, int watch, const char *name);
void trail_finish(struct trail *trail);

enum writer {
    WRITER_NONE,
    WRITER_PRESENT,
    WRITER_UNKNOWN, // the kernel tells only a file's owner
};

// Whether any process has the file open for writing.
enum writer writer_probe(const char *path);
