// From a config, a model file or a folder to a whole show.
#pragma once

#include "show/request.h"

struct build_options {
    struct show_request request;
    int sources_fd; // or -1
    bool confined;  // to the config's folder
    bool thorough;  // go on after errors in the config, to find those in the files that it names
    // Called before each scene is loaded, if not NULL.
    void (*progress)(size_t done, size_t total);
};

// Writes the show to `fd`, an empty file that can seek. Errors and warnings are logged.
bool build_show(const struct build_options *options, int fd);
