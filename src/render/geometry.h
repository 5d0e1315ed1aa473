// A mesh in GPU buffers: once, or repeated so that one call draws a block of a grid.
#pragma once

#include "play/grid.h"
#include "render/context.h"
#include "render/skin.h"

// All zeros is not uploaded.
struct geometry {
    const struct show_mesh *mesh;
    GLuint vertices, indices;
    GLenum index_type;
    uint32_t repeats;          // of the mesh in these buffers
    uint8_t *morphed;          // room to blend morph targets in
    struct skin_vertex *posed; // room to skin in, where the CPU does that
    GLuint posed_vertices;
    unsigned users;
};

// Whether this GPU needs geometry_skin for the mesh, in place of the shaders' SKIN.
bool geometry_skins_on_cpu(const struct gpu *gpu, const struct show_mesh *mesh);

// The most copies of a mesh that one call can draw on this GPU.
uint32_t geometry_most_copies(const struct gpu *gpu, const struct show_mesh *mesh);

// Uploads the mesh, `repeats` times over. Adds the bytes to `*spent`.
bool geometry_upload(struct geometry *geometry, const struct gpu *gpu, const struct show *show,
                     const struct show_mesh *mesh, uint32_t repeats, size_t *spent,
                     struct error *error);
void geometry_finish(struct geometry *geometry);

// A buffer of where each copy of a block stands, each value `repeats` times over; 0 on failure.
GLuint geometry_upload_cells(const struct grid *grid, uint32_t repeats, size_t *spent,
                             struct error *error);

// Replaces the vertices with the mesh's morph targets blended by `weights`.
void geometry_morph(struct geometry *geometry, const struct show *show, const float *weights);

// Poses the vertices, after any morph.
void geometry_skin(struct geometry *geometry, const struct show *show,
                   const struct skin_palette *palette);

// Points the mesh's attributes at the buffers, and returns them as a mask of slots. A mesh with
// joints can also be drawn with no skin.
uint32_t geometry_bind(const struct geometry *geometry, bool skinned);

// Draws `copies` of the mesh, or of at most `limit` of its corners.
void geometry_draw(const struct geometry *geometry, const struct gpu *gpu, uint32_t copies,
                   bool coarse, uint32_t limit);
