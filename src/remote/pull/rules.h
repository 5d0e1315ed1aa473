// What pulled content may be called, and how large it may be.
#pragma once

#include <stdint.h>

#include "base/error.h"

#define RULES_FILE_LIMIT ((uint64_t)512 << 20)
#define RULES_TOTAL_LIMIT ((uint64_t)2 << 30)

// Refuses a name outside the content's folder, a hidden one, and those of the device's own files.
bool rules_admit_name(const char *name, struct error *error);

// Adds a file's size to `total`, and holds both to their limits.
bool rules_admit_size(const char *name, uint64_t size, uint64_t *total, struct error *error);
