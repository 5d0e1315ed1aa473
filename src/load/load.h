// What every part of one load shares.
#pragma once

#include "show/request.h"
#include "show/writer.h"

struct load {
    struct show_writer *writer;
    struct show_target target; // with at least one size
    struct sources *sources;
    struct textures *textures;
    struct progress *progress; // may be NULL
};
