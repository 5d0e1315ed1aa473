// SHA-256, by which a signature binds files.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum {
    DIGEST_DIGITS = 64
};

struct digest {
    char text[DIGEST_DIGITS + 1]; // as sha256sum prints it
};

struct digest digest_bytes(const void *data, size_t size);
bool digest_equal(const struct digest *a, const struct digest *b);

// Reads a file of any size.
bool digest_file(const char *path, struct digest *digest, uint64_t *size, struct error *error);

// Works as remote/scan.h's functions do.
bool digest_scan(const char **at, struct digest *digest);

// The same digest, of bytes that come in pieces. `end` frees the digester.
struct digester *digester_begin(void);
void digester_add(struct digester *digester, const void *data, size_t size);
struct digest digester_end(struct digester *digester);
