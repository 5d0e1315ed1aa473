#include "load/picture/memo.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct memo_entry {
    struct hash key;
    char value[];
};

static int key_compare(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct hash));
}

struct hash memo_key(const void *data, size_t size, const void *recipe, size_t recipe_size)
{
    struct hash both[] = {hash_bytes(data, size), hash_bytes(recipe, recipe_size)};
    return hash_bytes(both, sizeof both);
}

bool memo_find(const struct memo *memo, struct hash key, void *value, size_t size)
{
    struct memo_entry *const *found = tfind(&key, &memo->root, key_compare);
    if (found)
        memcpy(value, (*found)->value, size);
    return found;
}

void memo_add(struct memo *memo, struct hash key, const void *value, size_t size)
{
    struct memo_entry *entry = memory_allocate(1, sizeof *entry + size);
    entry->key = key;
    memcpy(entry->value, value, size);
    struct memo_entry **stored = tsearch(entry, &memo->root, key_compare);
    if (!stored)
        memory_fail();
    if (*stored != entry)
        free(entry);
}

void memo_finish(struct memo *memo)
{
    tdestroy(memo->root, free);
    memo->root = NULL;
}
