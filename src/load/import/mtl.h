// The materials of an OBJ file, by name, and the MTL files that describe them.
#pragma once

#include "load/import/import.h"

struct mtl *mtl_create(struct import *import);
void mtl_destroy(struct mtl *mtl);

// Gives the number of a material. It stays unset unless a library describes it, now or later.
bool mtl_find(struct mtl *mtl, const char *name, uint32_t *material);

// Reads the files that an `mtllib` line names. A missing one is only a warning.
bool mtl_read_libraries(struct mtl *mtl, const char *names);

// Warns of a material that is in none of the libraries, if there are some and all were read.
void mtl_warn_of_unknown(const struct mtl *mtl);
