#include "base/hash.h"

#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static struct hash hash_from_library(XXH128_hash_t value)
{
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, value);
    struct hash hash;
    memcpy(hash.bytes, canonical.digest, sizeof hash.bytes);
    return hash;
}

struct hash hash_bytes(const void *data, size_t size)
{
    return hash_from_library(XXH3_128bits(data, size));
}

bool hash_equal(struct hash a, struct hash b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

void hash_format(struct hash hash, char text[HASH_TEXT_SIZE])
{
    for (size_t i = 0; i < sizeof hash.bytes; i++)
        snprintf(text + 2 * i, 3, "%02x", hash.bytes[i]);
}

struct hasher *hasher_create(void)
{
    XXH3_state_t *state = XXH3_createState();
    if (state)
        XXH3_128bits_reset(state);
    return (struct hasher *)state;
}

void hasher_add(struct hasher *hasher, const void *data, size_t size)
{
    XXH3_128bits_update((XXH3_state_t *)hasher, data, size);
}

struct hash hasher_result(const struct hasher *hasher)
{
    return hash_from_library(XXH3_128bits_digest((const XXH3_state_t *)hasher));
}

void hasher_destroy(struct hasher *hasher)
{
    XXH3_freeState((XXH3_state_t *)hasher);
}
