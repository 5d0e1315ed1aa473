// What a publisher signs: a revision, and the name, size and SHA-256 of a config and its files.
// It lies beside the config, with MANIFEST_SUFFIX after the config's name. See docs/remote.md.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"
#include "remote/pull/digest.h"

#define MANIFEST_SUFFIX ".sig"

enum {
    MANIFEST_LIMIT = 8 << 20, // bytes
};

struct manifest_file {
    char *name;
    uint64_t size;
    struct digest digest;
};

// All zeros is empty.
struct manifest {
    uint64_t revision;
    ARRAY(struct manifest_file) files; // the config first
};

// Reads the text before the signature. The manifest must be finished either way.
bool manifest_parse(struct manifest *manifest, const char *text, struct error *error);
void manifest_finish(struct manifest *manifest);

// The caller frees the text.
char *manifest_format(const struct manifest *manifest);
