// How vitrine-load is asked for a show.
#pragma once

#include <sys/types.h>

#include "show/show.h"

enum {
    SHOW_TARGET_SIZES = 8,
    SHOW_SIZE_LIMIT = 16384,
    SHOW_SOURCES_FD = 3, // where vitrine-load lists the files that it read or missed
};

struct show_size {
    uint32_t width, height;
};

// What a show is made for. Unused sizes are zero, so two targets can be compared as bytes.
struct show_target {
    struct show_size sizes[SHOW_TARGET_SIZES]; // pictures as the viewer sees them, after `rotate`
    uint32_t size_count;
    uint32_t max_texture;
    uint32_t memory_mebibytes; // of GPU memory, that one scene may take
};

struct show_request {
    const char *path; // a config, model or folder; NULL for the built-in scene
    struct show_target target;
    const char *notice; // a caption to lay over every scene, or NULL
    const char *stored; // a list of stored sources to read in place of the files, or NULL
};

// Reads "1920x1080".
bool show_size_parse(const char *text, struct show_size *size);

// The GPU memory that one scene may take on this machine, which leaves room for the next one.
uint32_t show_memory_budget(void);

// Starts, or returns -1:
//   vitrine-load show [--size WxH]... --max-texture N --memory MIB [--notice TEXT]
//                     [--stored LIST] -- [FILE]
// It writes the show to standard output (`show_fd`), and errors and warnings a line each to
// standard error (`messages_fd`; -1 for ours). `sources_fd` may be -1. It exits 0 or 1.
pid_t show_request_start(const struct show_request *request, int show_fd, int messages_fd,
                         int sources_fd, struct error *error);

// Does the same and waits. When the loader has already said why it failed, the error is empty.
struct show *show_request_run(const struct show_request *request, struct error *error);
