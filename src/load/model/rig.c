// Finds what the clip moves, and keeps only that much of the node tree for the show.
#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#include "load/model/bake.h"
#include "load/model/deform.h"
#include "show/motion.h"

// Exporters often give every node a channel, even one that keeps still.
static bool changes_nothing(struct asset *asset, const struct asset_channel *channel)
{
    struct asset_node *node = &asset->nodes.items[channel->node];
    struct show_channel own = {
        .path = channel->path,
        .target = channel->path == SHOW_PATH_WEIGHTS ? node->weights.first : 0,
    };
    const float *rest = motion_target(&own, &node->pose, asset->weights.items);
    for (size_t i = 0; i < (size_t)channel->key_count * channel->width; i++)
        if (channel->values[i] != rest[i % channel->width])
            return false;
    return channel->interpolation != SHOW_CUBIC;
}

static void drop_channel(struct asset *asset, size_t index)
{
    struct asset_channel *channel = &asset->channels.items[index];
    free(channel->times);
    free(channel->values);
    *channel = asset->channels.items[--asset->channels.count];
}

void rig_survey(struct bake *bake)
{
    struct asset *asset = &bake->asset;
    struct bake_node *nodes = bake->nodes = memory_allocate(asset->nodes.count, sizeof *nodes);
    for (size_t i = 0; i < asset->nodes.count; i++)
        nodes[i].anchor = nodes[i].number = SHOW_NONE;
    // Instances share their node's weights, so it is the weights that are marked.
    bool *driven = memory_allocate(asset->weights.count, sizeof *driven);
    for (size_t i = asset->channels.count; i-- > 0;) {
        const struct asset_channel *channel = &asset->channels.items[i];
        bake->duration = fmaxf(bake->duration, channel->times[channel->key_count - 1]);
        if (changes_nothing(asset, channel))
            drop_channel(asset, i);
        else if (channel->path == SHOW_PATH_WEIGHTS)
            driven[asset->nodes.items[channel->node].weights.first] = true;
        else
            nodes[channel->node].anchor = channel->node;
    }

    for (uint32_t i = 0; i < asset->nodes.count; i++) {
        struct asset_node *own = &asset->nodes.items[i];
        struct bake_node *node = &nodes[i];
        struct bake_node *parent = own->pose.parent == SHOW_NONE ? NULL : &nodes[own->pose.parent];
        node->morphing = own->weights.count > 0 && driven[own->weights.first];
        glm_mat4_mul(parent ? parent->world : GLM_MAT4_IDENTITY, (vec4 *)own->matrix, node->world);
        if (node->anchor == i) {
            glm_mat4_identity(node->relative);
            continue;
        }
        node->anchor = parent ? parent->anchor : SHOW_NONE;
        glm_mat4_mul(parent ? parent->relative : GLM_MAT4_IDENTITY, (vec4 *)own->matrix,
                     node->relative);
    }
    free(driven);
}

bool rig_moves(const struct bake *bake, struct show_range joints)
{
    for (uint32_t i = 0; i < joints.count; i++)
        if (bake->nodes[bake->asset.joints.items[joints.first + i].node].anchor != SHOW_NONE)
            return true;
    return false;
}

static void mark_with_ancestors(struct bake *bake, uint32_t node)
{
    for (; node != SHOW_NONE && bake->nodes[node].number == SHOW_NONE;
         node = bake->asset.nodes.items[node].pose.parent)
        bake->nodes[node].number = 0;
}

// Returns whether anything moves.
static bool pick_nodes(struct bake *bake)
{
    bool moves = false;
    for (size_t i = 0; i < bake->batches.count; i++) {
        const struct bake_batch *batch = &bake->batches.items[i];
        for (size_t k = 0; k < batch->uses.count; k++) {
            const struct bake_use *use = &batch->uses.items[k];
            moves |= use->node != SHOW_NONE || deform_applies(&batch->mesh);
            mark_with_ancestors(bake, use->node);
            for (uint32_t j = 0; j < use->joints.count; j++)
                mark_with_ancestors(bake, bake->asset.joints.items[use->joints.first + j].node);
        }
    }
    for (size_t i = 0; i < bake->asset.nodes.count; i++) {
        if (bake->nodes[i].number == SHOW_NONE)
            continue;
        bake->nodes[i].number = (uint32_t)bake->rig_nodes.count;
        struct show_node pose = bake->asset.nodes.items[i].pose;
        if (pose.parent != SHOW_NONE)
            pose.parent = bake->nodes[pose.parent].number;
        *array_add(&bake->rig_nodes) = pose;
    }
    return moves;
}

static struct show_channel write_channel(struct bake *bake, const struct asset_channel *channel)
{
    struct show_writer *writer = bake->load->writer;
    size_t size = channel->key_count * sizeof(float);
    struct show_channel record = {
        .path = channel->path,
        .interpolation = channel->interpolation,
        .target = channel->path == SHOW_PATH_WEIGHTS
                      ? bake->asset.nodes.items[channel->node].weights.first
                      : bake->nodes[channel->node].number,
        .width = channel->width,
        .times = show_add_bytes(writer, channel->times, size),
    };
    size *= (size_t)channel->width * (channel->interpolation == SHOW_CUBIC ? 3 : 1);
    record.values = show_add_bytes(writer, channel->values, size);
    show_add_channel(writer, &record);
    return record;
}

uint32_t rig_write(struct bake *bake)
{
    struct asset *asset = &bake->asset;
    struct show_writer *writer = bake->load->writer;
    if (!pick_nodes(bake))
        return SHOW_NONE;
    for (size_t i = asset->channels.count; i-- > 0;)
        if (asset->channels.items[i].path != SHOW_PATH_WEIGHTS &&
            bake->nodes[asset->channels.items[i].node].number == SHOW_NONE)
            drop_channel(asset, i);

    struct show_rig rig = {
        .nodes = {show_next_node(writer), (uint32_t)bake->rig_nodes.count},
        .channels = {show_next_channel(writer), (uint32_t)asset->channels.count},
        .weights =
            show_add_bytes(writer, asset->weights.items, asset->weights.count * sizeof(float)),
        .duration = bake->duration,
    };
    for (size_t i = 0; i < bake->rig_nodes.count; i++)
        show_add_node(writer, &bake->rig_nodes.items[i]);
    for (size_t i = 0; i < asset->channels.count; i++)
        *array_add(&bake->rig_channels) = write_channel(bake, &asset->channels.items[i]);
    return show_add_rig(writer, &rig);
}
