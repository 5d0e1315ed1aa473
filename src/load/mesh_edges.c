#include "load/mesh_edges.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

// An open-addressed hash table of item numbers, each stored plus one.
struct table {
    uint32_t *slots;
    size_t size;
};

static struct table table_make(uint32_t count)
{
    size_t size = (size_t)count + count / 4 + 1;
    return (struct table){memory_allocate(size, sizeof(uint32_t)), size};
}

static size_t table_start(const struct table *table, uint32_t a, uint32_t b, uint32_t c)
{
    uint64_t mixed = ((uint64_t)a << 32 | b) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 32 ^ c) * 0xd6e8feb86659fd93U;
    return (size_t)((mixed >> 32) * table->size >> 32);
}

static size_t table_step(const struct table *table, size_t slot)
{
    return slot + 1 == table->size ? 0 : slot + 1;
}

uint32_t *mesh_weld_corners(const struct mesh *mesh)
{
    const float(*positions)[3] = (const float(*)[3])mesh->attributes[SHOW_POSITION];
    uint32_t *first = memory_allocate(mesh->vertex_count, sizeof *first);
    struct table table = table_make(mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const float *own = positions[i];
        uint32_t bits[3]; // adding zero turns -0 into 0
        memcpy(bits, (float[]){own[0] + 0.0F, own[1] + 0.0F, own[2] + 0.0F}, sizeof bits);
        size_t slot = table_start(&table, bits[0], bits[1], bits[2]);
        for (; table.slots[slot]; slot = table_step(&table, slot)) {
            const float *other = positions[table.slots[slot] - 1];
            if (!(own[0] < other[0] || own[0] > other[0] || own[1] < other[1] ||
                  own[1] > other[1] || own[2] < other[2] || own[2] > other[2]))
                break;
        }
        if (!table.slots[slot])
            table.slots[slot] = i + 1;
        first[i] = table.slots[slot] - 1;
    }
    free(table.slots);

    uint32_t *corners = memory_allocate(mesh->index_count, sizeof *corners);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        corners[i] = first[mesh->indices[i]];
    free(first);
    return corners;
}

static uint64_t edge_key(const uint32_t *corners, uint32_t edge)
{
    uint64_t from = corners[edge];
    uint64_t to = corners[edge_next(edge)];
    return from < to ? from << 32 | to : to << 32 | from;
}

uint32_t *edges_match(const uint32_t *corners, uint32_t count)
{
    uint32_t *first = memory_allocate(count, sizeof *first);
    struct table table = table_make(count);
    for (uint32_t edge = 0; edge < count; edge++) {
        uint64_t key = edge_key(corners, edge);
        size_t slot = table_start(&table, (uint32_t)(key >> 32), (uint32_t)key, 0);
        while (table.slots[slot] && edge_key(corners, table.slots[slot] - 1) != key)
            slot = table_step(&table, slot);
        if (!table.slots[slot])
            table.slots[slot] = edge + 1;
        first[edge] = table.slots[slot] - 1;
    }
    free(table.slots);
    return first;
}
