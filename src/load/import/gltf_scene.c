// glTF's tree of nodes, with their skins and instances.
#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#include "load/import/gltf.h"
#include "show/motion.h"

// What is known of one of the file's nodes.
struct place {
    uint32_t parent, depth;
    bool shown;
    bool has_mesh;   // and is shown
    uint32_t meshes; // such nodes, from this one down
};

struct tree {
    struct gltf *gltf;
    struct place *places;
    uint32_t *order; // parents before their children
    uint32_t count;
    struct show_range *skins;
    uint64_t placed; // parts, once for each node that shows them
    uint32_t meshes;
    uint32_t origin_depth; // of the nodes that `origin` is taken from
    double origin[3];
};

static json_t *children_of(const struct tree *tree, uint32_t node)
{
    return json_object_get(gltf_item(tree->gltf, "nodes", node), "children");
}

static bool find_parents(struct tree *tree)
{
    for (uint32_t i = 0; i < tree->count; i++)
        tree->places[i].parent = SHOW_NONE;
    for (uint32_t i = 0; i < tree->count && !tree->gltf->failed; i++) {
        json_t *children = children_of(tree, i);
        for (size_t k = 0; k < json_array_size(children); k++) {
            uint32_t child = gltf_reference(tree->gltf, json_array_get(children, k), "nodes");
            if (child != SHOW_NONE && tree->places[child].parent != SHOW_NONE)
                gltf_fail(tree->gltf, "its child nodes[%u] already has a parent", child);
            else if (child != SHOW_NONE)
                tree->places[child].parent = i;
        }
        gltf_locate(tree->gltf, false, "nodes", i);
    }
    return !tree->gltf->failed;
}

// Depth first, which is the order that other viewers draw in. `stack` has room for every node.
static bool sort_nodes(struct tree *tree, uint32_t *stack)
{
    uint32_t sorted = 0, waiting = 0;
    for (uint32_t i = tree->count; i-- > 0;)
        if (tree->places[i].parent == SHOW_NONE)
            stack[waiting++] = i;
    while (waiting > 0) {
        uint32_t node = stack[--waiting];
        struct place *place = &tree->places[node];
        place->depth = place->parent == SHOW_NONE ? 1 : tree->places[place->parent].depth + 1;
        if (place->depth > ASSET_DEPTH_LIMIT)
            return gltf_fail(tree->gltf, "its nodes are nested deeper than the limit of %d",
                             ASSET_DEPTH_LIMIT);
        tree->gltf->nodes[node] = sorted;
        tree->order[sorted++] = node;
        json_t *children = children_of(tree, node);
        for (size_t k = json_array_size(children); k-- > 0;)
            if (json_is_number(json_array_get(children, k)))
                stack[waiting++] = (uint32_t)json_number_value(json_array_get(children, k));
    }
    return sorted == tree->count ||
           gltf_fail(tree->gltf, "its nodes form a cycle: one is among its own descendants");
}

// Without a default scene it is the first, and without any scene every node.
static bool mark_scene(struct tree *tree)
{
    struct gltf *gltf = tree->gltf;
    uint32_t chosen = gltf_reference(gltf, json_object_get(gltf->root, "scene"), "scenes");
    json_t *scene = gltf_item(gltf, "scenes", chosen == SHOW_NONE ? 0 : chosen);
    json_t *roots = json_object_get(scene, "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        uint32_t root = gltf_reference(gltf, json_array_get(roots, i), "nodes");
        if (root != SHOW_NONE)
            tree->places[root].shown = true;
    }
    for (uint32_t i = 0; i < tree->count; i++) {
        struct place *place = &tree->places[tree->order[i]];
        place->shown |= !scene || (place->parent != SHOW_NONE && tree->places[place->parent].shown);
    }
    return !gltf->failed;
}

static void count_meshes(struct tree *tree)
{
    for (uint32_t i = tree->count; i-- > 0;) {
        struct place *place = &tree->places[tree->order[i]];
        place->has_mesh =
            place->shown && json_object_get(gltf_item(tree->gltf, "nodes", tree->order[i]), "mesh");
        place->meshes += place->has_mesh;
        *(place->parent == SHOW_NONE ? &tree->meshes : &tree->places[place->parent].meshes) +=
            place->meshes;
    }
}

// A mirror goes into the scale of x. An axis that is scaled to nothing keeps its direction.
static void decompose(const float matrix[16], struct show_node *pose)
{
    mat3 axes = GLM_MAT3_IDENTITY_INIT;
    for (size_t k = 0; k < 3; k++) {
        vec3 axis = {matrix[4 * k], matrix[4 * k + 1], matrix[4 * k + 2]};
        pose->translation[k] = matrix[12 + k];
        pose->scale[k] = glm_vec3_norm(axis);
        if (pose->scale[k] > 0)
            glm_vec3_divs(axis, pose->scale[k], axes[k]);
    }
    if (glm_mat3_det(axes) < 0) {
        pose->scale[0] = -pose->scale[0];
        glm_vec3_negate(axes[0]);
    }
    glm_mat3_quat(axes, pose->rotation);
    glm_quat_normalize(pose->rotation);
}

static void compose(struct asset_node *node)
{
    glm_quat_normalize(node->pose.rotation);
    struct show_node alone = node->pose;
    alone.parent = SHOW_NONE;
    motion_place(&alone, 1, (mat4 *)node->matrix);
}

static void read_place(struct gltf *gltf, const json_t *object, struct asset_node *node)
{
    if (json_object_get(object, "matrix")) {
        gltf_numbers(gltf, object, "matrix", node->matrix, 16);
        decompose(node->matrix, &node->pose);
        return;
    }
    gltf_numbers(gltf, object, "translation", node->pose.translation, 3);
    gltf_numbers(gltf, object, "rotation", node->pose.rotation, 4);
    gltf_numbers(gltf, object, "scale", node->pose.scale, 3);
    compose(node);
}

// A survey is placed in map coordinates, to which floats cannot be added without losing its shape.
// The model will be centred, so an offset that all of it shares is dropped, at each depth down to
// where the tree forks. Clips and skins rely on the offsets as they are.
static void drop_shared_offset(struct tree *tree, const struct place *place, const json_t *object,
                               struct asset_node *node)
{
    const struct place *parent = place->parent == SHOW_NONE ? NULL : &tree->places[place->parent];
    if (place->meshes == 0 || (parent && (parent->has_mesh || parent->meshes < tree->meshes)) ||
        gltf_count(tree->gltf, "animations") > 0 || gltf_count(tree->gltf, "skins") > 0)
        return;
    json_t *matrix = json_object_get(object, "matrix");
    json_t *numbers = matrix ? matrix : json_object_get(object, "translation");
    for (size_t k = 0; k < 3; k++) {
        double offset = json_number_value(json_array_get(numbers, matrix ? 12 + k : k));
        if (place->depth > tree->origin_depth)
            tree->origin[k] = fabs(offset) > ASSET_FAR_OFFSET ? offset : 0;
        node->matrix[12 + k] = node->pose.translation[k] = (float)(offset - tree->origin[k]);
    }
    tree->origin_depth = place->depth;
}

static struct show_range read_skin(struct gltf *gltf, uint32_t index)
{
    json_t *skin = gltf_item(gltf, "skins", index), *joints = json_object_get(skin, "joints");
    struct show_range range = {(uint32_t)gltf->asset->joints.count,
                               (uint32_t)json_array_size(joints)};
    uint32_t binds =
        gltf_reference(gltf, json_object_get(skin, "inverseBindMatrices"), "accessors");
    struct gltf_accessor accessor;
    float *matrices = NULL;
    if (gltf_accessor_open(gltf, binds, 16, 16, &accessor) &&
        (accessor.count >= range.count || gltf_fail(gltf, "has fewer bind matrices than joints")))
        matrices = gltf_accessor_floats(gltf, &accessor, NULL, range.count);
    for (size_t i = 0; i < range.count && !gltf->failed; i++) {
        uint32_t node = gltf_reference(gltf, json_array_get(joints, i), "nodes");
        struct show_joint *joint = array_add(&gltf->asset->joints);
        joint->node = node == SHOW_NONE ? 0 : gltf->nodes[node];
        memcpy(joint->bind, matrices ? matrices + 16 * i : GLM_MAT4_IDENTITY[0],
               sizeof joint->bind);
    }
    free(matrices);
    gltf_locate(gltf, false, "skins", index);
    return range;
}

static bool count_placed(struct tree *tree, uint64_t count)
{
    tree->placed += count;
    return tree->placed <= ASSET_NODE_LIMIT ||
           gltf_fail(tree->gltf, "places its meshes more often than the limit of %d times",
                     ASSET_NODE_LIMIT);
}

static void read_content(struct tree *tree, const json_t *object, struct asset_node *node)
{
    struct gltf *gltf = tree->gltf;
    uint32_t index = gltf_reference(gltf, json_object_get(object, "mesh"), "meshes");
    uint32_t skin = gltf_reference(gltf, json_object_get(object, "skin"), "skins");
    if (index == SHOW_NONE)
        return;
    const struct gltf_mesh *mesh = gltf_mesh(gltf, index);
    node->parts = mesh->parts;
    if (!count_placed(tree, mesh->parts.count) ||
        !gltf_spend(gltf, mesh->morph_count, sizeof(float)))
        return;

    node->weights = (struct show_range){(uint32_t)gltf->asset->weights.count, mesh->morph_count};
    float *weights = array_extend(&gltf->asset->weights, mesh->morph_count);
    gltf_numbers(gltf, gltf_item(gltf, "meshes", index), "weights", weights, mesh->morph_count);
    gltf_numbers(gltf, object, "weights", weights, mesh->morph_count);

    if (skin == SHOW_NONE || mesh->joints_needed == 0 || gltf->failed)
        return;
    if (tree->skins[skin].count == 0)
        tree->skins[skin] = read_skin(gltf, skin);
    node->joints = tree->skins[skin];
    gltf_spend(gltf, (uint64_t)node->joints.count * mesh->parts.count, sizeof(struct show_joint));
    if (mesh->joints_needed > node->joints.count)
        gltf_fail(gltf, "its mesh uses joint %u, but its skin has %u", mesh->joints_needed - 1,
                  node->joints.count);
}

// Each instance becomes a child that shows the mesh in the node's stead.
static void read_instances(struct tree *tree, const json_t *attributes, uint32_t parent)
{
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    static const uint32_t widths[] = {3, 4, 3};
    struct gltf *gltf = tree->gltf;
    struct asset_node shown = gltf->asset->nodes.items[parent];
    float *values[3] = {NULL};
    uint32_t count = SHOW_NONE;
    for (int k = 0; k < 3; k++) {
        struct gltf_accessor accessor;
        uint32_t index = gltf_reference(gltf, json_object_get(attributes, names[k]), "accessors");
        if (!gltf_accessor_open(gltf, index, widths[k], widths[k], &accessor))
            continue;
        if (count == SHOW_NONE)
            count_placed(tree, (uint64_t)accessor.count * shown.parts.count);
        else if (accessor.count != count)
            gltf_fail(gltf, "its instances' attributes differ in length");
        count = accessor.count;
        values[k] = gltf_accessor_floats(gltf, &accessor, NULL, count);
    }
    for (size_t i = 0; count != SHOW_NONE && i < count && !gltf->failed; i++) {
        struct asset_node *node = asset_add_node(gltf->asset);
        float *fields[] = {node->pose.translation, node->pose.rotation, node->pose.scale};
        for (int k = 0; k < 3; k++)
            if (values[k])
                memcpy(fields[k], values[k] + i * widths[k], widths[k] * sizeof(float));
        compose(node);
        node->pose.parent = parent;
        node->parts = shown.parts;
        node->weights = shown.weights;
        gltf->asset->nodes.items[parent].parts.count = 0;
    }
    for (int k = 0; k < 3; k++)
        free(values[k]);
}

static bool read_nodes(struct tree *tree)
{
    struct gltf *gltf = tree->gltf;
    count_meshes(tree);
    for (uint32_t i = 0; i < tree->count && !gltf->failed; i++) {
        const struct place *place = &tree->places[tree->order[i]];
        json_t *object = gltf_item(gltf, "nodes", tree->order[i]);
        struct asset_node *node = asset_add_node(gltf->asset);
        node->pose.parent = place->parent == SHOW_NONE ? SHOW_NONE : gltf->nodes[place->parent];
        read_place(gltf, object, node);
        drop_shared_offset(tree, place, object, node);
        if (place->shown)
            read_content(tree, object, node);
        gltf_locate(gltf, false, "nodes", tree->order[i]);
    }
    for (uint32_t i = 0; i < tree->count && !gltf->failed; i++) {
        json_t *instancing =
            gltf_extension(gltf_item(gltf, "nodes", tree->order[i]), "EXT_mesh_gpu_instancing");
        if (instancing && gltf->asset->nodes.items[i].parts.count > 0)
            read_instances(tree, json_object_get(instancing, "attributes"), i);
        gltf_locate(gltf, false, "nodes", tree->order[i]);
    }
    return !gltf->failed;
}

bool gltf_read_scene(struct gltf *gltf)
{
    uint32_t count = gltf_count(gltf, "nodes");
    if (count > ASSET_NODE_LIMIT)
        return gltf_fail(gltf, "has more than the limit of %d nodes", ASSET_NODE_LIMIT);
    struct tree tree = {
        .gltf = gltf,
        .places = memory_allocate(count, sizeof *tree.places),
        .order = memory_allocate(count, sizeof *tree.order),
        .count = count,
        .skins = memory_allocate(gltf_count(gltf, "skins"), sizeof *tree.skins),
    };
    uint32_t *stack = memory_allocate(count, sizeof *stack);
    bool read =
        find_parents(&tree) && sort_nodes(&tree, stack) && mark_scene(&tree) && read_nodes(&tree);
    free(stack);
    free(tree.places);
    free(tree.order);
    free(tree.skins);
    return read;
}
