// Merges whatever shares a material and moves together, to keep draw calls few.
#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "load/model/bake.h"
#include "load/model/deform.h"

enum {
    COPIED_VERTICES = 2000, // up to which copies cost less than draw calls do
    MANY_DRAWS = 500,       // from which any mesh is copied if there is room
    SORTED_DRAWS = 500,     // up to which translucent parts stay apart, to be sorted
};

struct batcher {
    struct bake *bake;
    struct memo open; // the batches that can take more
    uint32_t *shared; // for each part, the batch that all its nodes draw, or SHOW_NONE
    uint32_t *left;   // for each part, the nodes yet to come
    uint64_t bytes, draws;
    bool sorts;
};

static struct bake_batch *add_batch(struct batcher *batcher, struct mesh *mesh, uint32_t material)
{
    struct bake_batch *batch = array_add(&batcher->bake->batches);
    *batch = (struct bake_batch){.mesh = *mesh, .material = material};
    *mesh = (struct mesh){0};
    return batch;
}

static struct bake_use *add_use(struct batcher *batcher, struct bake_batch *batch, uint32_t node,
                                mat4 matrix)
{
    struct bake_use *use = array_add(&batch->uses);
    use->node = node;
    glm_mat4_copy(matrix, use->matrix);
    batcher->draws++;
    return use;
}

static void append(struct bake_batch *batch, const struct mesh *mesh)
{
    struct mesh *whole = &batch->mesh;
    size_t vertices = (size_t)whole->vertex_count + mesh->vertex_count;
    size_t indices = (size_t)whole->index_count + mesh->index_count;
    bool grows = vertices > batch->vertex_room;
    batch->vertex_room = grows ? vertices + whole->vertex_count / 2 : batch->vertex_room;
    for (int slot = 0; slot < SHOW_SLOTS; slot++) {
        size_t width = mesh->components[slot];
        if (!mesh->attributes[slot])
            continue;
        if (grows)
            whole->attributes[slot] =
                memory_resize(whole->attributes[slot], batch->vertex_room, width * sizeof(float));
        memcpy(whole->attributes[slot] + whole->vertex_count * width, mesh->attributes[slot],
               mesh->vertex_count * width * sizeof(float));
    }
    if (indices > batch->index_room) {
        batch->index_room = indices + whole->index_count / 2;
        whole->indices = memory_resize(whole->indices, batch->index_room, sizeof(uint32_t));
    }
    for (uint32_t i = 0; i < mesh->index_count; i++)
        whole->indices[whole->index_count++] = whole->vertex_count + mesh->indices[i];
    whole->vertex_count += mesh->vertex_count;
}

static bool is_translucent(const struct bake *bake, const struct asset_part *part)
{
    const struct show_material *show = &bake->asset.materials.items[part->material].show;
    return (show->flags & SHOW_MATERIAL_BLEND) || show->transmission > 0;
}

// Takes over a mesh that is already in its anchor's space.
static void merge(struct batcher *batcher, struct mesh *mesh, const struct asset_part *part,
                  uint32_t anchor)
{
    struct bake *bake = batcher->bake;
    uint32_t words[3 + SHOW_SLOTS] = {part->material, anchor, mesh->primitive};
    memcpy(words + 3, mesh->components, sizeof mesh->components);
    struct hash key = hash_bytes(words, sizeof words);
    bool apart = batcher->sorts && is_translucent(bake, part);
    size_t index = bake->batches.count;
    if (!apart && memo_find(&batcher->open, key, &index, sizeof index)) {
        append(&bake->batches.items[index], mesh);
        mesh_finish(mesh);
        return;
    }
    if (!apart)
        memo_add(&batcher->open, key, &index, sizeof index);
    add_use(batcher, add_batch(batcher, mesh, part->material), anchor, GLM_MAT4_IDENTITY);
}

static struct mesh take_mesh(struct batcher *batcher, uint32_t number)
{
    struct mesh *original = &batcher->bake->asset.parts.items[number].mesh, mesh = *original;
    if (--batcher->left[number] == 0) {
        *original = (struct mesh){0};
        return mesh;
    }
    mesh_gather(&mesh, original, NULL, original->vertex_count);
    mesh_set_indices(&mesh, memory_copy(original->indices, original->index_count, sizeof(uint32_t)),
                     original->index_count);
    return mesh;
}

static void pose_at_rest(const struct bake *bake, struct mesh *mesh, struct show_range joints)
{
    mat4 *matrices = memory_allocate(joints.count, sizeof *matrices);
    for (uint32_t i = 0; i < joints.count; i++) {
        struct show_joint *joint = &bake->asset.joints.items[joints.first + i];
        glm_mat4_mul(bake->nodes[joint->node].world, (vec4 *)joint->bind, matrices[i]);
    }
    deform_place(mesh, matrices);
    free(matrices);
}

// Morphs and joints that the clip leaves alone are applied now, and cost nothing later.
static void place_copy(struct batcher *batcher, uint32_t number, uint32_t node)
{
    struct bake *bake = batcher->bake;
    const struct asset_node *own = &bake->asset.nodes.items[node];
    const struct asset_part *part = &bake->asset.parts.items[number];
    struct bake_node *state = &bake->nodes[node];
    struct mesh mesh = take_mesh(batcher, number);
    if (mesh.morph_count > 0 && !state->morphing)
        deform_morph(&mesh, bake->asset.weights.items + own->weights.first);
    if (own->joints.count == 0) {
        mesh_drop(&mesh, SHOW_JOINTS);
        mesh_drop(&mesh, SHOW_WEIGHTS);
    }
    bool skinned = mesh.attributes[SHOW_JOINTS];
    bool moves = mesh.morph_count > 0 || (skinned && rig_moves(bake, own->joints));
    if (!moves && skinned)
        pose_at_rest(bake, &mesh, own->joints);
    else if (!moves)
        deform_place(&mesh, &state->relative);
    batcher->bytes += pack_cost(&mesh);

    // A skin's joints place it, and its node does not.
    uint32_t anchor = skinned ? SHOW_NONE : state->anchor;
    if (!moves) {
        merge(batcher, &mesh, part, anchor);
        return;
    }
    struct bake_use *use = add_use(batcher, add_batch(batcher, &mesh, part->material), anchor,
                                   skinned ? GLM_MAT4_IDENTITY : state->relative);
    use->joints = skinned ? own->joints : (struct show_range){0};
    use->weights = own->weights.first;
}

// Copies may take half of the memory that is spare.
static void choose_shared(struct batcher *batcher)
{
    struct bake *bake = batcher->bake;
    struct asset_part *parts = bake->asset.parts.items;
    uint64_t taken = maps_cost(bake, bake->budget / 2), translucent = 0;
    for (size_t i = 0; i < bake->asset.parts.count; i++) {
        taken += pack_cost(&parts[i].mesh);
        translucent += is_translucent(bake, &parts[i]) ? bake->part_uses[i] : 0;
    }
    batcher->sorts = translucent <= SORTED_DRAWS;
    uint64_t spare = (bake->budget - MIN(taken, bake->budget)) / 2;
    for (size_t i = 0; i < bake->asset.parts.count; i++) {
        struct mesh *mesh = &parts[i].mesh;
        uint32_t uses = bake->part_uses[i];
        batcher->shared[i] = SHOW_NONE;
        if (uses <= 1 || deform_applies(mesh))
            continue;
        uint64_t copies = pack_cost(mesh) * (uses - 1);
        if (copies <= spare && (mesh->vertex_count <= COPIED_VERTICES || uses >= MANY_DRAWS) &&
            !(batcher->sorts && is_translucent(bake, &parts[i]))) {
            spare -= copies;
            continue;
        }
        batcher->shared[i] = (uint32_t)bake->batches.count;
        batcher->bytes += pack_cost(mesh);
        add_batch(batcher, mesh, parts[i].material);
    }
}

static bool place_parts(struct batcher *batcher)
{
    struct bake *bake = batcher->bake;
    for (uint32_t i = 0; i < bake->asset.nodes.count; i++) {
        struct show_range parts = bake->asset.nodes.items[i].parts;
        for (uint32_t part = parts.first; part < parts.first + parts.count; part++) {
            if (batcher->shared[part] == SHOW_NONE)
                place_copy(batcher, part, i);
            else
                add_use(batcher, &bake->batches.items[batcher->shared[part]], bake->nodes[i].anchor,
                        bake->nodes[i].relative);
            if (batcher->bytes > bake->budget)
                return bake_refuse_memory(bake, batcher->bytes);
            if (batcher->draws > BAKE_DRAW_LIMIT)
                return bake_refuse_draws(bake);
        }
    }
    return true;
}

bool batches_make(struct bake *bake)
{
    size_t count = bake->asset.parts.count;
    struct batcher batcher = {
        .bake = bake,
        .shared = memory_allocate(count, sizeof *batcher.shared),
        .left = memory_copy(bake->part_uses, count, sizeof *batcher.left),
    };
    choose_shared(&batcher);
    bool made = place_parts(&batcher);
    memo_finish(&batcher.open);
    free(batcher.shared);
    free(batcher.left);
    return made;
}
