// From a config, a model file or a folder to a whole show.
#pragma once

#include "load/progress.h"
#include "show/request.h"

struct build_options {
    struct show_request request;
    int sources_fd; // or -1
    bool confined;  // to the config's folder
    bool thorough;  // go on after errors in the config, to find those in the files that it names
    struct progress *progress; // told of each scene before it is loaded; may be NULL
};

// Writes the show to `fd`, an empty file that can seek. Errors and warnings are logged.
bool build_show(const struct build_options *options, int fd);
