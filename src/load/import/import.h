// Reads model files.
#pragma once

#include "load/import/asset.h"
#include "load/sources.h"

struct import {
    struct sources *sources;
    struct source file;
    const char *animation; // a clip's name, "off", or NULL for the first
    struct asset *asset;
    struct error *error;
    size_t line; // where a reader of text failed, or 0
};

// Fills the asset from the file, in the format that its path ends in. Errors name the file.
// The asset is the caller's to finish, also on failure, and does not point into the file.
bool import_read(struct import *import);

// The readers behind import_read. Their errors leave out the model's own name.
bool gltf_read(struct import *import);
bool obj_read(struct import *import);
bool ply_read(struct import *import);
bool stl_read(struct import *import);
