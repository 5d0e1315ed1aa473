// Geometry while it is worked on, from any origin, and its way into the show.
#pragma once

#include "show/writer.h"

struct mesh_morph {
    float *positions, *normals; // xyz a vertex; either may be NULL
};

// Owns its arrays, which come from base/memory.h. All zeros is empty.
struct mesh {
    enum show_primitive primitive;
    uint32_t vertex_count;
    float *attributes[SHOW_SLOTS];   // NULL where absent; positions and normals are xyz
    uint32_t components[SHOW_SLOTS]; // floats a vertex
    uint32_t *indices;               // NULL to draw from arrays
    uint32_t index_count;
    uint32_t coarse_count; // indices of a cheaper version, after those; only for an unsplit write
    struct mesh_morph *morphs;
    uint32_t morph_count;
};

void mesh_finish(struct mesh *mesh);

// Drops an attribute, if the mesh has it.
void mesh_drop(struct mesh *mesh, enum show_slot slot);

// Takes over `indices` in place of those that the mesh had.
void mesh_set_indices(struct mesh *mesh, uint32_t *indices, size_t count);

// Gives a mesh that is drawn from arrays the indices 0, 1, 2 and so on.
void mesh_make_indexed(struct mesh *mesh);

// The corners of one point, line or triangle; and how many of those a run of corners draws.
uint32_t mesh_corners(enum show_primitive primitive);
uint32_t mesh_count_primitives(enum show_primitive primitive, uint32_t corners);
bool mesh_is_list(enum show_primitive primitive);

// Turns strips, fans and loops into indexed triangles or lines. Lists gain indices if they lack
// them.
void mesh_make_list(struct mesh *mesh);

// Turns triangles into their edges, each once.
void mesh_make_wireframe(struct mesh *mesh);

// Gives every corner a vertex of its own, and drops the indices.
void mesh_make_arrays(struct mesh *mesh);

// Makes `result` hold the vertices `order[0..count)` of `mesh`, with no indices. Without an
// order they are the first `count`.
void mesh_gather(struct mesh *result, const struct mesh *mesh, const uint32_t *order,
                 uint32_t count);

// The same in place, but the indices stay as they are.
void mesh_keep(struct mesh *mesh, const uint32_t *order, uint32_t count);

// Tries to prove that culling cannot change the picture from outside, and if it can, winds all
// triangles outwards. Otherwise the mesh is left as it was. Takes linear time.
enum show_sides mesh_prove_sides(struct mesh *mesh);

// Adds the mesh to the show, split where it has over SHOW_MESH_VERTICES, with each attribute
// stored as `types` says. Values must already lie in their type's range. Returns the show's meshes.
struct show_range mesh_write(struct mesh *mesh, const enum show_type types[SHOW_SLOTS],
                             struct show_writer *writer);
