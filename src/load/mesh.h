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
    struct mesh_morph *morphs;
    uint32_t morph_count;
};

void mesh_finish(struct mesh *mesh);

// Turns strips, fans and loops into indexed triangles or lines. Lists gain indices if they lack
// them.
void mesh_make_list(struct mesh *mesh);

// Turns triangles into their edges, each once.
void mesh_make_wireframe(struct mesh *mesh);

// Gives every corner a vertex of its own, and drops the indices.
void mesh_make_arrays(struct mesh *mesh);

// Makes `result` hold the vertices `order[0..count)` of `mesh`, with no indices.
void mesh_gather(struct mesh *result, const struct mesh *mesh, const uint32_t *order,
                 uint32_t count);

// Finds out whether the triangles close a volume, and if so winds them all outwards.
enum show_sides mesh_prove_sides(struct mesh *mesh);

// Adds the mesh to the show, split where it has over SHOW_MESH_VERTICES, with each attribute
// stored as `types` says. Values must already lie in their type's range. Returns the show's meshes.
struct show_range mesh_write(struct mesh *mesh, const enum show_type types[SHOW_SLOTS],
                             struct show_writer *writer);
