// Where a model's vertices are at rest, and how far they go during its clip.
#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "load/model/bake.h"
#include "load/model/deform.h"
#include "show/motion.h"

enum {
    COPIED_POINTS = 1000000, // beyond which a mesh's many uses count only its outline
    PROBE_CELLS = 32,        // along each side of a mesh that deforms
    EVEN_MOMENTS = 96,
    KEY_MOMENTS = 400,
    WORK = 10000000, // points that may be placed, over all moments
    PENDING_FLOATS = 600000,
};

struct pose {
    const struct bake *bake;
    struct show_node *nodes;
    float *weights;
    mat4 *world;
    ARRAY(mat4) matrices;
};

static void pose_move(struct pose *pose, float time)
{
    const struct bake *bake = pose->bake;
    for (size_t i = 0; i < bake->rig_channels.count; i++) {
        const struct show_channel *channel = &bake->rig_channels.items[i];
        const struct asset_channel *data = &bake->asset.channels.items[i];
        motion_sample(channel, data->times, data->values, time,
                      motion_target(channel, pose->nodes, pose->weights));
    }
    motion_place(pose->nodes, (uint32_t)bake->rig_nodes.count, pose->world);
}

// Appends where the pose puts the vertices of `mesh`, which is a batch's or a sample of it.
static void add_points(struct pose *pose, const struct mesh *mesh, struct bake_use *use,
                       point_list *result)
{
    const struct bake *bake = pose->bake;
    pose->matrices.count = 0;
    mat4 *matrices = array_extend(&pose->matrices, MAX(use->joints.count, 1));
    glm_mat4_mul(use->node == SHOW_NONE ? GLM_MAT4_IDENTITY
                                        : pose->world[bake->nodes[use->node].number],
                 use->matrix, matrices[0]);
    for (uint32_t i = 0; i < use->joints.count; i++) {
        struct show_joint *joint = &bake->asset.joints.items[use->joints.first + i];
        glm_mat4_mul(pose->world[bake->nodes[joint->node].number], (vec4 *)joint->bind,
                     matrices[i]);
    }
    float *added = array_extend(result, 3 * (size_t)mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        deform_vertex(mesh, i, pose->weights + use->weights, matrices, added + 3 * (size_t)i);
}

static void make_outline(struct mesh *probe, const struct mesh *mesh)
{
    float(*outline)[3] = memory_allocate(OUTLINE_POINTS, sizeof *outline);
    *probe = (struct mesh){
        .vertex_count =
            (uint32_t)outline_pick(mesh->attributes[SHOW_POSITION], mesh->vertex_count, outline),
        .attributes[SHOW_POSITION] = *outline,
    };
}

// Any region of a mesh that deforms may come to be outermost, so each gives a vertex.
static void make_probe(struct mesh *probe, const struct mesh *mesh)
{
    if (!deform_applies(mesh)) {
        make_outline(probe, mesh);
        return;
    }
    const float *positions = mesh->attributes[SHOW_POSITION];
    struct box box = box_around(positions, mesh->vertex_count);
    bool *taken = memory_allocate((size_t)PROBE_CELLS * PROBE_CELLS, PROBE_CELLS);
    uint32_t *order = memory_allocate(mesh->vertex_count, sizeof *order), count = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        size_t cell = 0;
        for (size_t k = 0; k < 3; k++) {
            float share = (positions[3 * (size_t)i + k] - box.low[k]) / (box.high[k] - box.low[k]);
            cell =
                cell * PROBE_CELLS + (share > 0 ? (size_t)(fminf(share, 0.999F) * PROBE_CELLS) : 0);
        }
        if (!taken[cell] || mesh->vertex_count <= 2 * PROBE_CELLS * PROBE_CELLS)
            order[count++] = i;
        taken[cell] = true;
    }
    mesh_gather(probe, mesh, order, count);
    free(order);
    free(taken);
}

static void keep_outline(point_list *list)
{
    float outline[OUTLINE_POINTS][3];
    size_t count = outline_pick(list->items, list->count / 3, outline);
    list->count = 0;
    memcpy(array_extend(list, 3 * count), outline, count * sizeof *outline);
}

static void add_rest(struct pose *pose, point_list *rest)
{
    for (size_t i = 0; i < pose->bake->batches.count; i++) {
        const struct bake_batch *batch = &pose->bake->batches.items[i];
        struct mesh outline = {0};
        if (batch->uses.count > 1 &&
            rest->count / 3 + (uint64_t)batch->uses.count * batch->mesh.vertex_count >
                COPIED_POINTS)
            make_outline(&outline, &batch->mesh);
        for (size_t k = 0; k < batch->uses.count; k++)
            add_points(pose, outline.vertex_count ? &outline : &batch->mesh, &batch->uses.items[k],
                       rest);
        mesh_finish(&outline);
    }
}

static void add_moment(struct pose *pose, const struct mesh *probes, float time, point_list *moving)
{
    pose_move(pose, time);
    for (size_t i = 0; i < pose->bake->batches.count; i++) {
        const struct bake_batch *batch = &pose->bake->batches.items[i];
        for (size_t k = 0; k < batch->uses.count; k++) {
            if (batch->uses.items[k].node != SHOW_NONE || deform_applies(&batch->mesh))
                add_points(pose, &probes[i], &batch->uses.items[k], moving);
            if (moving->count > PENDING_FLOATS)
                keep_outline(moving);
        }
    }
}

static int compare_times(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// Motion turns back at keys, so those are looked at as well as moments at even steps.
static void add_clip(struct pose *pose, point_list *moving)
{
    const struct bake *bake = pose->bake;
    struct mesh *probes = memory_allocate(bake->batches.count, sizeof *probes);
    uint64_t work = bake->rig_nodes.count + bake->rig_channels.count;
    for (size_t i = 0; i < bake->batches.count; i++) {
        const struct bake_batch *batch = &bake->batches.items[i];
        make_probe(&probes[i], &batch->mesh);
        work += (probes[i].vertex_count + batch->uses.items->joints.count) *
                (uint64_t)batch->uses.count;
    }
    size_t moments = (size_t)MAX(WORK / (work + 1), 4);

    ARRAY(float) keys = {0};
    array_extend(&keys, 1);
    for (size_t i = 0; i < bake->rig_channels.count; i++) {
        const struct asset_channel *channel = &bake->asset.channels.items[i];
        for (uint32_t k = 0; k < channel->key_count; k += 1 + channel->key_count / KEY_MOMENTS)
            *array_add(&keys) = channel->times[k];
    }
    qsort(keys.items, keys.count, sizeof *keys.items, compare_times);
    size_t distinct = 1;
    for (size_t i = 1; i < keys.count; i++)
        if (keys.items[i] != keys.items[distinct - 1])
            keys.items[distinct++] = keys.items[i];

    for (size_t i = 0; i < distinct; i += 1 + distinct / MIN(moments, KEY_MOMENTS))
        add_moment(pose, probes, keys.items[i], moving);
    for (size_t i = 1, count = MIN(moments, EVEN_MOMENTS); i <= count; i++)
        add_moment(pose, probes, bake->duration * (float)i / (float)count, moving);
    keep_outline(moving);
    for (size_t i = 0; i < bake->batches.count; i++)
        mesh_finish(&probes[i]);
    free(probes);
    free(keys.items);
}

static bool is_in_reach(const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(numbers[i]) <= ASSET_COORDINATE_LIMIT))
            return false;
    return true;
}

bool extent_measure(const struct bake *bake, struct model_result *result)
{
    size_t count = bake->rig_nodes.count;
    struct pose pose = {
        .bake = bake,
        .nodes = memory_copy(bake->rig_nodes.items, count, sizeof *pose.nodes),
        .weights = memory_copy(bake->asset.weights.items, bake->asset.weights.count, sizeof(float)),
        .world = memory_allocate(count, sizeof *pose.world),
    };
    motion_place(pose.nodes, (uint32_t)count, pose.world);
    add_rest(&pose, &result->rest);
    bool sound = is_in_reach(result->rest.items, result->rest.count);
    if (sound && result->rig != SHOW_NONE)
        add_clip(&pose, &result->moving);
    free(pose.nodes);
    free(pose.weights);
    free(pose.world);
    free(pose.matrices.items);
    return (sound && is_in_reach(result->moving.items, result->moving.count)) ||
           error_set(bake->error, "%s: its nodes move it beyond the limit of %g from the origin",
                     bake->name, ASSET_COORDINATE_LIMIT);
}
