// How a show lies in its file: this header, the blobs, then the tables.
#pragma once

#include "base/hash.h"
#include "show/records.h"

#define SHOW_MAGIC "VITRSHOW"
#define SHOW_SIZE_MAX 0x7fff0000U

enum {
    SHOW_ALIGNMENT = 16
};

struct show_directory {
#define X(one, many) struct show_blob many;
    SHOW_TABLES(X)
#undef X
};

// The file ends in a directory.
struct show_header {
    char magic[8];
    uint32_t version;
    uint32_t size;        // of the whole file
    struct hash checksum; // of everything after the header
};
