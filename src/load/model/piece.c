#include "load/model/piece.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    LOOK_AHEAD = 16384 // primitives with other joints that a piece may pass over
};

void cutter_init(struct cutter *cutter, struct mesh *mesh)
{
    *cutter = (struct cutter){mesh, 0, memory_allocate(mesh->vertex_count, sizeof(uint32_t))};
}

void cutter_finish(struct cutter *cutter)
{
    free(cutter->numbers);
}

static uint32_t find_joint(const struct piece *piece, float joint)
{
    uint32_t place = 0;
    while (place < piece->joint_count && piece->joints[place] != (uint32_t)joint)
        place++;
    return place;
}

// Adds a primitive's joints to the palette, if there is room for them all.
static bool take_joints(struct piece *piece, const struct mesh *mesh, const uint32_t *corners)
{
    uint32_t before = piece->joint_count;
    for (size_t i = 0; i < 4 * (size_t)mesh_corners(mesh->primitive); i++) {
        size_t at = 4 * (size_t)corners[i / 4] + i % 4;
        float joint = mesh->attributes[SHOW_JOINTS][at];
        if (mesh->attributes[SHOW_WEIGHTS][at] == 0 ||
            find_joint(piece, joint) < piece->joint_count)
            continue;
        if (piece->joint_count == SHOW_DRAW_JOINTS) {
            piece->joint_count = before;
            return false;
        }
        piece->joints[piece->joint_count++] = (uint32_t)joint;
    }
    return true;
}

bool cutter_next(struct cutter *cutter, struct piece *piece)
{
    struct mesh *mesh = cutter->mesh;
    uint32_t each = mesh_corners(mesh->primitive), first = cutter->done;
    if (first == mesh->index_count)
        return false;
    ARRAY(uint32_t) order = {0};
    piece->joint_count = 0;
    for (uint32_t at = first; at < mesh->index_count && order.count + each <= SHOW_MESH_VERTICES &&
                              at - cutter->done < LOOK_AHEAD * each;
         at += each) {
        if (mesh->attributes[SHOW_JOINTS] && !take_joints(piece, mesh, mesh->indices + at))
            continue;
        for (uint32_t k = 0; k < each; k++) {
            uint32_t vertex = mesh->indices[at + k];
            if (!cutter->numbers[vertex]) {
                *array_add(&order) = vertex;
                cutter->numbers[vertex] = (uint32_t)order.count;
            }
            mesh->indices[at + k] = mesh->indices[cutter->done];
            mesh->indices[cutter->done++] = cutter->numbers[vertex] - 1;
        }
    }

    size_t count = cutter->done - first;
    mesh_gather(&piece->mesh, mesh, order.items, (uint32_t)order.count);
    mesh_set_indices(&piece->mesh, memory_copy(mesh->indices + first, count, sizeof(uint32_t)),
                     count);
    float *joints = piece->mesh.attributes[SHOW_JOINTS];
    for (size_t i = 0; joints && i < 4 * order.count; i++)
        joints[i] =
            piece->mesh.attributes[SHOW_WEIGHTS][i] > 0 ? (float)find_joint(piece, joints[i]) : 0;
    for (size_t i = 0; i < order.count; i++)
        cutter->numbers[order.items[i]] = 0;
    free(order.items);
    return true;
}
