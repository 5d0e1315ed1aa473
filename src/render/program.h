// Shader programs: the built-in ones, each made of only the features it needs, and users' own.
#pragma once

#include "render/context.h"

// Each is a macro of that name in the shaders.
#define PROGRAM_FEATURES(X) \
    X(VERTEX_COLOR)         \
    X(COPIES)               \
    X(SKIN)                 \
    X(POINTS)               \
    X(LINEAR)               \
    X(LIT)                  \
    X(MASK)                 \
    X(BLEND)                \
    X(TWO_SIDED)            \
    X(COLOR_MAP)            \
    X(METAL_ROUGH_MAP)      \
    X(NORMAL_MAP)           \
    X(OCCLUSION_MAP)        \
    X(EMISSIVE_MAP)         \
    X(PACKED_OCCLUSION)     \
    X(SEPARATE_UVS)         \
    X(RELIEF)               \
    X(MATTE)                \
    X(GLASS)                \
    X(CLEARCOAT)            \
    X(SHEEN)                \
    X(PER_VERTEX)           \
    X(CUSTOM)               \
    X(SHEET)                \
    X(GRADIENT)

enum program_feature_bit {
#define X(name) FEATURE_BIT_##name,
    PROGRAM_FEATURES(X)
#undef X
};

// The maps are in the order of enum show_map_role. SHEET picks the shaders for flat layers.
enum program_feature {
#define X(name) FEATURE_##name = 1 << FEATURE_BIT_##name,
    PROGRAM_FEATURES(X)
#undef X
};

#define PROGRAM_UNIFORMS(X) \
    X(mvp)                  \
    X(model)                \
    X(view)                 \
    X(projection)           \
    X(normal_matrix)        \
    X(eye)                  \
    X(time)                 \
    X(resolution)           \
    X(cell_to_clip)         \
    X(cell_step)            \
    X(joints)               \
    X(point_size)           \
    X(uv_rows)              \
    X(color)                \
    X(emissive)             \
    X(surface)              \
    X(layers)               \
    X(sheen)                \
    X(inside)               \
    X(cutoff)               \
    X(bottom)               \
    X(tiles)

// The attribute after the mesh's own: where a copy stands in its block.
enum {
    ATTRIBUTE_CELL = SHOW_SLOTS
};

struct program {
    struct program *next;
    uint32_t features;
    const char *vertex_source, *fragment_source; // a user's, within their show
    GLuint name;
    bool proved; // by a trial draw
    struct {
#define X(name) GLint name;
        PROGRAM_UNIFORMS(X)
#undef X
    } at; // -1 where unused
};

// The GPU's built-in program with these features, compiled if it is new.
struct program *program_get(struct gpu *gpu, uint32_t features, struct error *error);

// The program of a material with shaders of its own, from `*list` or added to it.
// The error holds the compiler's log, with the user's file names and lines.
struct program *program_get_custom(struct program **list, const struct show *show,
                                   const struct show_material *material, uint32_t features,
                                   struct error *error);

// Frees a list. With `in_gl` false, GL's side is left to the end of the context.
void program_destroy_list(struct program *list, bool in_gl);
