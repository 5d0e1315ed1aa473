// One run of vitrine-load, under a time limit. It blocks.
#pragma once

#include "base/source_list.h"
#include "show/request.h"

enum {
    LOADING_PATIENCE_SECONDS = 600
};

struct loading {
    struct show_request request;
    const char *cache;    // the folder whose disk should hold the show
    int cancel_fd;        // ends the run when it turns readable
    unsigned patience_ms; // the longest that the loader may go without reading another file

    struct source_list list; // also after a failure; the caller finishes it
    struct error messages;   // warnings or, after a failure, the reason
};

// Where the disk is full or read-only, the show is made in memory.
struct show *loading_run(struct loading *loading);
