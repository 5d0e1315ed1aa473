// Remembers small results by the content that they were made from.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/hash.h"

// All zeros is empty.
struct memo {
    void *root;
};

// `recipe` holds the settings that shape the result, with no padding.
struct hash memo_key(const void *data, size_t size, const void *recipe, size_t recipe_size);

// Copies out what was added under `key`, if anything was.
bool memo_find(const struct memo *memo, struct hash key, void *value, size_t size);
void memo_add(struct memo *memo, struct hash key, const void *value, size_t size);
void memo_finish(struct memo *memo);
