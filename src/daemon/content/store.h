// The last good sources, and the generation before them. docs/running.md gives the format.
// These calls block.
#pragma once

#include <limits.h>

#include "base/source_list.h"

enum {
    STORE_GENERATIONS = 8 // two are kept, but a power cut can leave more
};

struct store_index {
    unsigned long numbers[STORE_GENERATIONS]; // the newest first
    size_t count;
};

struct store_index store_index(const char *store);
char *store_list_path(char path[PATH_MAX], const char *store, unsigned long number);

// Copies the files of `list` into a new folder, `staged`, that no reader of the store sees yet.
// The error's code is ESTALE where a file no longer has the bytes that were loaded.
bool store_stage(const char *store, const struct source_list *list, char staged[PATH_MAX],
                 struct error *error);

// Makes `staged` the newest generation, so that a power cut leaves either it or the one before.
bool store_commit(const char *store, const char *staged, struct error *error);

// Removes all generations but the newest, and the newest other revision that is `wanted`.
void store_prune(const char *store, bool (*wanted)(const void *data, struct hash revision),
                 const void *data);

// Removes what an earlier run left staged.
void store_sweep(const char *store);
