#include "load/mesh.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "load/mesh_edges.h"

void mesh_finish(struct mesh *mesh)
{
    for (int slot = 0; slot < SHOW_SLOTS; slot++)
        free(mesh->attributes[slot]);
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        free(mesh->morphs[i].positions);
        free(mesh->morphs[i].normals);
    }
    free(mesh->morphs);
    free(mesh->indices);
    *mesh = (struct mesh){0};
}

void mesh_drop(struct mesh *mesh, enum show_slot slot)
{
    free(mesh->attributes[slot]);
    mesh->attributes[slot] = NULL;
    mesh->components[slot] = 0;
}

void mesh_set_indices(struct mesh *mesh, uint32_t *indices, size_t count)
{
    free(mesh->indices);
    mesh->indices = indices;
    mesh->index_count = (uint32_t)count;
}

void mesh_make_indexed(struct mesh *mesh)
{
    if (mesh->indices)
        return;
    mesh_set_indices(mesh, memory_allocate(mesh->vertex_count, sizeof(uint32_t)),
                     mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        mesh->indices[i] = i;
}

uint32_t mesh_corners(enum show_primitive primitive)
{
    return primitive == SHOW_POINTS ? 1 : primitive < SHOW_TRIANGLES ? 2 : 3;
}

bool mesh_is_list(enum show_primitive primitive)
{
    return primitive == SHOW_POINTS || primitive == SHOW_LINES || primitive == SHOW_TRIANGLES;
}

uint32_t mesh_count_primitives(enum show_primitive primitive, uint32_t corners)
{
    uint32_t each = mesh_corners(primitive);
    if (mesh_is_list(primitive) || corners < each)
        return corners / each;
    return primitive == SHOW_LINE_LOOP ? corners : corners - each + 1;
}

void mesh_make_list(struct mesh *mesh)
{
    mesh_make_indexed(mesh);
    uint32_t each = mesh_corners(mesh->primitive);
    uint32_t count = mesh_count_primitives(mesh->primitive, mesh->index_count);
    if (mesh_is_list(mesh->primitive)) {
        mesh->index_count = count * each;
        return;
    }

    const uint32_t *old = mesh->indices;
    uint32_t *list = memory_allocate(count, each * sizeof *list);
    for (uint32_t i = 0, *next = list; i < count; i++) {
        // Every other triangle of a strip is turned round, so that all face the same way.
        uint32_t odd = mesh->primitive == SHOW_TRIANGLE_STRIP ? i % 2 : 0;
        *next++ = old[mesh->primitive == SHOW_TRIANGLE_FAN ? 0 : i + odd];
        *next++ = old[i + 1 < mesh->index_count ? i + 1 - odd : 0];
        if (each == 3)
            *next++ = old[i + 2];
    }
    mesh_set_indices(mesh, list, (size_t)count * each);
    mesh->primitive = each == 3 ? SHOW_TRIANGLES : SHOW_LINES;
}

void mesh_make_wireframe(struct mesh *mesh)
{
    if (mesh->primitive < SHOW_TRIANGLES)
        return;
    mesh_make_list(mesh);
    // Vertices in one place can part when the mesh moves.
    bool rigid = !mesh->morph_count && !mesh->attributes[SHOW_JOINTS];
    uint32_t *welded = rigid ? mesh_weld_corners(mesh) : NULL;
    uint32_t *first = edges_match(rigid ? welded : mesh->indices, mesh->index_count);
    free(welded);

    ARRAY(uint32_t) lines = {0};
    array_extend(&lines, 0);
    for (uint32_t edge = 0; edge < mesh->index_count; edge++)
        if (first[edge] == edge) {
            *array_add(&lines) = mesh->indices[edge];
            *array_add(&lines) = mesh->indices[edge_next(edge)];
        }
    free(first);
    mesh_set_indices(mesh, lines.items, lines.count);
    mesh->primitive = SHOW_LINES;
}

static float *gather_floats(const float *values, size_t width, const uint32_t *order, size_t count)
{
    if (!values)
        return NULL;
    if (!order)
        return memory_copy(values, count, width * sizeof *values);
    float *result = memory_resize(NULL, count, width * sizeof *result);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < width; j++)
            result[i * width + j] = values[order[i] * width + j];
    return result;
}

void mesh_gather(struct mesh *result, const struct mesh *mesh, const uint32_t *order,
                 uint32_t count)
{
    *result = (struct mesh){
        .primitive = mesh->primitive,
        .vertex_count = count,
        .morphs =
            mesh->morph_count ? memory_allocate(mesh->morph_count, sizeof *mesh->morphs) : NULL,
        .morph_count = mesh->morph_count,
    };
    for (int slot = 0; slot < SHOW_SLOTS; slot++) {
        result->components[slot] = mesh->components[slot];
        result->attributes[slot] =
            gather_floats(mesh->attributes[slot], mesh->components[slot], order, count);
    }
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        result->morphs[i].positions = gather_floats(mesh->morphs[i].positions, 3, order, count);
        result->morphs[i].normals = gather_floats(mesh->morphs[i].normals, 3, order, count);
    }
}

void mesh_keep(struct mesh *mesh, const uint32_t *order, uint32_t count)
{
    struct mesh result;
    mesh_gather(&result, mesh, order, count);
    mesh_set_indices(&result, mesh->indices, mesh->index_count);
    mesh->indices = NULL;
    mesh_finish(mesh);
    *mesh = result;
}

void mesh_make_arrays(struct mesh *mesh)
{
    if (!mesh->indices)
        return;
    mesh_keep(mesh, mesh->indices, mesh->index_count);
    mesh_set_indices(mesh, NULL, 0);
}
