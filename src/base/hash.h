// XXH3-128, which tells contents apart and finds damage. It is no defence against forgery.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    HASH_TEXT_SIZE = 33
};

struct hash {
    uint8_t bytes[16];
};

struct hash hash_bytes(const void *data, size_t size);
bool hash_equal(struct hash a, struct hash b);

// Writes 32 hexadecimal digits and a NUL.
void hash_format(struct hash hash, char text[HASH_TEXT_SIZE]);

// The same hash, of bytes that come in pieces. `create` returns NULL without memory.
struct hasher *hasher_create(void);
void hasher_add(struct hasher *hasher, const void *data, size_t size);
struct hash hasher_result(const struct hasher *hasher);
void hasher_destroy(struct hasher *hasher);
