// The header of a PLY file, and the rows of its elements in any of the three encodings.
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "load/import/scanner.h"

// What a property means to us.
enum ply_role {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NX,
    PLY_NY,
    PLY_NZ,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_U,
    PLY_V,
    PLY_FROM,
    PLY_TO,
    PLY_TEXTURE,
    PLY_CORNERS, // lists from here on
    PLY_CORNER_UVS,
    PLY_OTHER,
};

struct ply_property {
    const struct ply_type *type, *count_type; // the second is NULL unless it is a list
    enum ply_role role;
};

struct ply_element {
    struct word name;
    uint32_t count;
    ARRAY(struct ply_property) properties;
    bool has[PLY_OTHER + 1];
    float color_unit; // what white is written as
    bool splats;      // the colours are the constant terms of Gaussian splats' spherical harmonics
};

struct ply_file {
    struct scanner scanner; // also the place in a binary file
    bool binary, big_endian;
    ARRAY(struct ply_element) elements;
    ARRAY(char *) textures;

    // The row read last.
    double values[PLY_OTHER + 1];
    ARRAY(double) corners, corner_uvs;
};

// Reads the header. The file is the caller's to finish, also on failure.
bool ply_file_init(struct ply_file *file, const struct source *source, struct error *error);
void ply_file_finish(struct ply_file *file);

bool ply_file_read_row(struct ply_file *file, const struct ply_element *element,
                       struct error *error);
