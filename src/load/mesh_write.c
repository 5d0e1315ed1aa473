// Packs a mesh into the show, in parts that 16-bit indices can reach.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "load/mesh.h"
#include "load/outline.h"
#include "show/show.h"

// Some of a mesh's vertices, and indices into those.
struct part {
    uint32_t *vertices;
    uint32_t vertex_count;
    uint16_t *indices;
    uint32_t index_count;
};

static void pack_value(enum show_type type, float value, uint8_t *to)
{
    static const float scales[SHOW_TYPES] = {
        [SHOW_SNORM8] = INT8_MAX,    [SHOW_UNORM8] = UINT8_MAX, [SHOW_SNORM16] = INT16_MAX,
        [SHOW_UNORM16] = UINT16_MAX, [SHOW_UINT8] = 1,
    };
    if (type == SHOW_FLOAT)
        memcpy(to, &value, sizeof value);
    else if (type == SHOW_SNORM16 || type == SHOW_UNORM16)
        memcpy(to, &(uint16_t){(uint16_t)lrintf(value * scales[type])}, sizeof(uint16_t));
    else
        *to = (uint8_t)lrintf(value * scales[type]);
}

static struct show_blob write_vertices(const struct mesh *mesh, const struct part *part,
                                       const struct show_mesh *record, struct show_writer *writer)
{
    uint8_t *bytes = memory_allocate(part->vertex_count, record->stride);
    for (int slot = 0; slot < SHOW_SLOTS; slot++) {
        const struct show_attribute *attribute = &record->attributes[slot];
        size_t size = show_type_size(attribute->type);
        for (size_t i = 0; attribute->components && i < part->vertex_count; i++) {
            const float *from =
                mesh->attributes[slot] + (size_t)part->vertices[i] * attribute->components;
            uint8_t *to = bytes + i * record->stride + attribute->offset;
            for (size_t j = 0; j < attribute->components; j++)
                pack_value(attribute->type, from[j], to + j * size);
        }
    }
    struct show_blob blob =
        show_add_bytes(writer, bytes, (size_t)part->vertex_count * record->stride);
    free(bytes);
    return blob;
}

static struct show_blob write_offsets(const float *offsets, const struct part *part,
                                      struct show_writer *writer)
{
    if (!offsets)
        return (struct show_blob){0};
    float(*picked)[3] = memory_allocate(part->vertex_count, sizeof *picked);
    for (uint32_t i = 0; i < part->vertex_count; i++)
        memcpy(picked[i], offsets + (size_t)part->vertices[i] * 3, sizeof *picked);
    struct show_blob blob = show_add_bytes(writer, picked, part->vertex_count * sizeof *picked);
    free(picked);
    return blob;
}

static struct show_bounds measure_part(const float *points, const struct part *part)
{
    if (!points)
        return (struct show_bounds){0};
    struct box box = box_empty();
    for (uint32_t i = 0; i < part->vertex_count; i++)
        box_add(&box, points + (size_t)part->vertices[i] * 3);
    return box_to_bounds(box);
}

static void write_part(const struct mesh *mesh, const struct part *part,
                       const enum show_type types[SHOW_SLOTS], struct show_writer *writer)
{
    struct show_mesh record = {
        .primitive = mesh->primitive,
        .vertex_count = part->vertex_count,
        .index_count = part->index_count - mesh->coarse_count,
        .coarse_count = mesh->coarse_count,
        .bounds = measure_part(mesh->attributes[SHOW_POSITION], part),
        .morphs = {show_next_morph(writer), mesh->morph_count},
    };
    for (int slot = 0; slot < SHOW_SLOTS; slot++) {
        if (!mesh->attributes[slot])
            continue;
        record.attributes[slot] =
            (struct show_attribute){types[slot], mesh->components[slot], record.stride};
        record.stride += (mesh->components[slot] * show_type_size(types[slot]) + 3) & ~3U;
    }
    record.vertices = write_vertices(mesh, part, &record, writer);
    record.indices = show_add_bytes(writer, part->indices, part->index_count * sizeof(uint16_t));
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        struct show_morph morph = {.bounds = measure_part(mesh->morphs[i].positions, part)};
        morph.positions = write_offsets(mesh->morphs[i].positions, part, writer);
        morph.normals = write_offsets(mesh->morphs[i].normals, part, writer);
        show_add_morph(writer, &morph);
    }
    show_add_mesh(writer, &record);
}

// Fills a part with the vertices from `first` on, and their indices if all of them fit.
static uint32_t take_run(const struct mesh *mesh, uint32_t first, struct part *part)
{
    part->vertex_count = mesh->vertex_count - first;
    if (part->vertex_count > SHOW_MESH_VERTICES)
        part->vertex_count =
            SHOW_MESH_VERTICES - SHOW_MESH_VERTICES % mesh_corners(mesh->primitive);
    for (uint32_t i = 0; i < part->vertex_count; i++)
        part->vertices[i] = first + i;
    part->index_count = mesh->indices ? mesh->index_count + mesh->coarse_count : 0;
    for (uint32_t i = 0; i < part->index_count; i++)
        part->indices[i] = (uint16_t)mesh->indices[i];
    return first + part->vertex_count;
}

// Fills a part with the primitives from index `first` on. `places` has each vertex's place in the
// last part that used it.
static uint32_t take_indexed(const struct mesh *mesh, uint32_t first, uint16_t *places,
                             struct part *part)
{
    uint32_t each = mesh_corners(mesh->primitive);
    part->vertex_count = part->index_count = 0;
    while (first < mesh->index_count && part->vertex_count + each <= SHOW_MESH_VERTICES)
        for (uint32_t i = 0; i < each; i++) {
            uint32_t vertex = mesh->indices[first++];
            if (places[vertex] >= part->vertex_count || part->vertices[places[vertex]] != vertex) {
                places[vertex] = (uint16_t)part->vertex_count;
                part->vertices[part->vertex_count++] = vertex;
            }
            part->indices[part->index_count++] = places[vertex];
        }
    return first;
}

struct show_range mesh_write(struct mesh *mesh, const enum show_type types[SHOW_SLOTS],
                             struct show_writer *writer)
{
    uint32_t first_mesh = show_next_mesh(writer);
    if (mesh->indices && mesh->index_count == 0)
        return (struct show_range){first_mesh, 0};
    bool split = mesh->vertex_count > SHOW_MESH_VERTICES;
    if (split && (mesh->indices || !mesh_is_list(mesh->primitive)))
        mesh_make_list(mesh);

    struct part part = {
        .vertices =
            memory_allocate(split ? SHOW_MESH_VERTICES : mesh->vertex_count, sizeof(uint32_t)),
        .indices = memory_allocate(mesh->index_count + mesh->coarse_count, sizeof(uint16_t)),
    };
    uint16_t *places =
        split && mesh->indices ? memory_allocate(mesh->vertex_count, sizeof *places) : NULL;
    for (uint32_t done = 0; done < (places ? mesh->index_count : mesh->vertex_count);) {
        done = places ? take_indexed(mesh, done, places, &part) : take_run(mesh, done, &part);
        write_part(mesh, &part, types, writer);
    }
    free(places);
    free(part.vertices);
    free(part.indices);
    return (struct show_range){first_mesh, show_next_mesh(writer) - first_mesh};
}
