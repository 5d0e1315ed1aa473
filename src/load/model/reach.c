// Works from the leaves of the rig to its roots. What hangs on a node lies within both a box and a
// ball round the node; the ball is what survives a turn, and keeps boxes from growing at each
// joint.
#include "load/model/reach.h"

#include <cglm/cglm.h>
#include <stdlib.h>

#include "load/model/deform.h"

struct limb {
    struct box box; // in the node's own space
    float radius;
    struct box translation, scale; // the values that they take
    bool turns;
};

// A cubic lies within its control points, which are a third of a step along the tangents.
static void widen_by_channel(const struct asset_channel *channel, float *low, float *high)
{
    bool cubic = channel->interpolation == SHOW_CUBIC;
    size_t width = channel->width;
    for (size_t key = 0; key < channel->key_count; key++) {
        const float *value = channel->values + (cubic ? 3 * key + 1 : key) * width;
        float before = key > 0 ? channel->times[key] - channel->times[key - 1] : 0;
        float after =
            key + 1 < channel->key_count ? channel->times[key + 1] - channel->times[key] : 0;
        for (size_t k = 0; k < width; k++) {
            float in = cubic ? value[k] - (value - width)[k] * before / 3 : value[k];
            float out = cubic ? value[k] + (value + width)[k] * after / 3 : value[k];
            low[k] = fminf(fminf(low[k], value[k]), fminf(in, out));
            high[k] = fmaxf(fmaxf(high[k], value[k]), fmaxf(in, out));
        }
    }
}

static void farthest_corner(const struct box *box, vec3 corner)
{
    for (int k = 0; k < 3; k++)
        corner[k] = fmaxf(fabsf(box->low[k]), fabsf(box->high[k]));
}

static float box_radius(const struct box *box)
{
    vec3 corner;
    farthest_corner(box, corner);
    return box->low[0] <= box->high[0] ? glm_vec3_norm(corner) : 0;
}

static void hang(struct limb *limb, const struct box *box, mat4 matrix)
{
    struct box moved = box_empty();
    deform_box(box, matrix, &moved);
    deform_box(box, matrix, &limb->box);
    limb->radius = fmaxf(limb->radius, box_radius(&moved));
}

static struct box morph_range(const struct mesh *mesh, size_t vertex, const float *low,
                              const float *high)
{
    struct box box = box_around(mesh->attributes[SHOW_POSITION] + 3 * vertex, 1);
    for (uint32_t i = 0; i < mesh->morph_count; i++)
        for (size_t k = 0; mesh->morphs[i].positions && k < 3; k++) {
            float offset = mesh->morphs[i].positions[3 * vertex + k];
            box.low[k] += offset * (offset > 0 ? low[i] : high[i]);
            box.high[k] += offset * (offset > 0 ? high[i] : low[i]);
        }
    return box;
}

// A skinned vertex lies between the places where each of its joints alone would put it.
static void hang_batch(const struct bake *bake, const struct bake_batch *batch, struct limb *limbs,
                       const float *low, const float *high)
{
    const struct mesh *mesh = &batch->mesh;
    const struct bake_use *first = batch->uses.items; // and the only one, if the mesh deforms
    size_t count = first->joints.count ? first->joints.count : 1;
    struct box *boxes = memory_allocate(count, sizeof *boxes);
    for (size_t i = 0; i < count; i++)
        boxes[i] = box_empty();
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        struct box range = morph_range(mesh, i, low + first->weights, high + first->weights);
        for (size_t k = 4 * i; k < 4 * i + (first->joints.count ? 4 : 1); k++) {
            if (first->joints.count && mesh->attributes[SHOW_WEIGHTS][k] == 0)
                continue;
            struct box *box =
                &boxes[first->joints.count ? (size_t)mesh->attributes[SHOW_JOINTS][k] : 0];
            box_add(box, range.low);
            box_add(box, range.high);
        }
    }
    for (uint32_t i = 0; i < first->joints.count; i++) {
        struct show_joint *joint = &bake->asset.joints.items[first->joints.first + i];
        hang(&limbs[bake->nodes[joint->node].number], &boxes[i], (vec4 *)joint->bind);
    }
    for (size_t i = 0; first->joints.count == 0 && i < batch->uses.count; i++) {
        struct bake_use *use = &batch->uses.items[i];
        bool still = use->node == SHOW_NONE;
        hang(&limbs[still ? bake->rig_nodes.count : bake->nodes[use->node].number], boxes,
             use->matrix);
    }
    free(boxes);
}

static void pass_up(struct limb *limb, struct show_node node, struct limb *parent)
{
    if (!(limb->box.low[0] <= limb->box.high[0]))
        return;
    struct box scaled = box_empty(), turned = box_empty();
    mat4 matrix;
    glm_scale_make(matrix, limb->scale.low);
    deform_box(&limb->box, matrix, &scaled);
    glm_scale_make(matrix, limb->scale.high);
    deform_box(&limb->box, matrix, &scaled);
    glm_quat_mat4(node.rotation, matrix);
    deform_box(&scaled, matrix, &turned);

    vec3 scale;
    farthest_corner(&limb->scale, scale);
    float radius = fminf(limb->radius * glm_vec3_max(scale), box_radius(&scaled));
    for (int k = 0; k < 3; k++) {
        turned.low[k] =
            (limb->turns ? -radius : fmaxf(turned.low[k], -radius)) + limb->translation.low[k];
        turned.high[k] =
            (limb->turns ? radius : fminf(turned.high[k], radius)) + limb->translation.high[k];
    }
    box_add(&parent->box, turned.low);
    box_add(&parent->box, turned.high);
    parent->radius = fmaxf(parent->radius, radius + box_radius(&limb->translation));
}

struct box reach_measure(const struct bake *bake)
{
    const struct asset *asset = &bake->asset;
    size_t count = bake->rig_nodes.count;
    struct limb *limbs = memory_allocate(count + 1, sizeof *limbs); // the last is the model itself
    float *low = memory_copy(asset->weights.items, asset->weights.count, sizeof *low);
    float *high = memory_copy(asset->weights.items, asset->weights.count, sizeof *high);
    limbs[count].box = box_empty();
    for (size_t i = 0; i < count; i++)
        limbs[i] = (struct limb){
            .box = box_empty(),
            .translation = box_around(bake->rig_nodes.items[i].translation, 1),
            .scale = box_around(bake->rig_nodes.items[i].scale, 1),
        };
    for (size_t i = 0; i < bake->rig_channels.count; i++) {
        const struct asset_channel *channel = &asset->channels.items[i];
        uint32_t target = bake->rig_channels.items[i].target;
        if (channel->path == SHOW_PATH_WEIGHTS)
            widen_by_channel(channel, low + target, high + target);
        else if (channel->path == SHOW_PATH_ROTATION)
            limbs[target].turns = true;
        else if (channel->path == SHOW_PATH_SCALE)
            widen_by_channel(channel, limbs[target].scale.low, limbs[target].scale.high);
        else
            widen_by_channel(channel, limbs[target].translation.low,
                             limbs[target].translation.high);
    }

    for (size_t i = 0; i < bake->batches.count; i++)
        hang_batch(bake, &bake->batches.items[i], limbs, low, high);
    for (size_t i = count; i-- > 0;) {
        struct show_node node = bake->rig_nodes.items[i];
        pass_up(&limbs[i], node, &limbs[node.parent == SHOW_NONE ? count : node.parent]);
    }
    struct box box = limbs[count].box;
    free(limbs);
    free(low);
    free(high);
    return box;
}
