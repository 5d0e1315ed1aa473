// Runs the loader inside a test.
#pragma once

#include "show/show.h"

// A file in memory that holds `data`. `path` opens it again.
int memory_file(const void *data, size_t size, char path[32]);

// The show of a config, or NULL where the loader refuses it. Aborts if the loader writes a show
// that the reader refuses.
struct show *load_text(const char *text, size_t size);
