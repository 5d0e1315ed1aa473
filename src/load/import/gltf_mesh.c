// glTF's meshes: attributes, skin weights and morph targets, plain or compressed with Draco.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "load/import/draco.h"
#include "load/import/gltf.h"

enum {
    WEIGHT_SETS = 8,
    PART_COST = 1024, // bytes that even the smallest part takes on its way into a show
};

struct primitive {
    struct gltf *gltf;
    json_t *attributes;
    json_t *packed_attributes; // those that the Draco decoder has
    struct draco_decoder *draco;
    uint32_t stored_count; // vertices in the accessors
    uint32_t *order;       // those of them that are drawn, or NULL for all
    struct mesh mesh;
};

static bool open_packed(struct primitive *primitive, uint32_t index, const char *name,
                        uint32_t least, uint32_t most, struct gltf_accessor *accessor, float *unit)
{
    struct gltf *gltf = primitive->gltf;
    uint32_t id = gltf_whole(gltf, primitive->packed_attributes, name, 0);
    if (!gltf_accessor_describe(gltf, index, accessor) ||
        !gltf_spend(gltf, primitive->stored_count, accessor->components * sizeof(float)))
        return false;
    struct draco_attribute attribute = draco_read_attribute(primitive->draco, id);
    if (!attribute.values || attribute.components < least || attribute.components > most)
        return gltf_fail(gltf, "its Draco data has no fit %s", name);

    static const float tops[] = {127, 255, 32767, 65535};
    if (accessor->normalized && accessor->type <= GLTF_UINT16)
        *unit = tops[accessor->type - GLTF_INT8];
    *accessor = (struct gltf_accessor){
        .data = (const uint8_t *)attribute.values,
        .stride = attribute.components * sizeof(float),
        .count = primitive->stored_count,
        .components = attribute.components,
        .type = GLTF_FLOAT,
    };
    return true;
}

// Reads an attribute of the primitive or of a morph target, with `least` components or up to
// `*components`, which it then sets. NULL where it is absent.
static float *read_values(struct primitive *primitive, const json_t *attributes, const char *name,
                          uint32_t least, uint32_t *components)
{
    struct gltf *gltf = primitive->gltf;
    uint32_t index = gltf_reference(gltf, json_object_get(attributes, name), "accessors");
    uint32_t most = *components;
    *components = 0;
    if (index == SHOW_NONE)
        return NULL;
    bool packed =
        attributes == primitive->attributes && json_object_get(primitive->packed_attributes, name);
    struct gltf_accessor accessor;
    float unit = 1;
    if (packed ? !open_packed(primitive, index, name, least, most, &accessor, &unit)
               : !gltf_accessor_open(gltf, index, least, most, &accessor))
        return NULL;
    if (accessor.count < primitive->stored_count) {
        gltf_fail(gltf, "has %u vertices, but %s has only %u", primitive->stored_count, name,
                  accessor.count);
        return NULL;
    }
    uint32_t count = primitive->mesh.vertex_count;
    float *values = gltf_accessor_floats(gltf, &accessor, primitive->order, count);
    for (size_t i = 0; values && unit != 1 && i < (size_t)count * accessor.components; i++)
        values[i] = fmaxf(values[i] / unit, -1);
    *components = values ? accessor.components : 0;
    return values;
}

static void read_attribute(struct primitive *primitive, enum show_slot slot, const char *name,
                           uint32_t least, uint32_t most)
{
    struct mesh *mesh = &primitive->mesh;
    mesh->components[slot] = most;
    mesh->attributes[slot] =
        read_values(primitive, primitive->attributes, name, least, &mesh->components[slot]);
}

static float *read_numbered(struct primitive *primitive, const char *stem, uint32_t number,
                            uint32_t components)
{
    char name[32];
    snprintf(name, sizeof name, "%s_%u", stem, number);
    return read_values(primitive, primitive->attributes, name, components, &components);
}

// A set that the material wants and the mesh lacks is all zeros.
static void read_uvs(struct primitive *primitive, const struct gltf_material *material)
{
    struct mesh *mesh = &primitive->mesh;
    float *first = read_numbered(primitive, "TEXCOORD", material->uv_sets[0], 2);
    mesh->attributes[SHOW_UV] = first;
    mesh->components[SHOW_UV] = first ? 2 : 0;
    if (material->uv_set_count < 2 ||
        !gltf_spend(primitive->gltf, mesh->vertex_count, sizeof(float[4])))
        return;
    float *sets[2] = {first, read_numbered(primitive, "TEXCOORD", material->uv_sets[1], 2)};
    float *both = memory_allocate(mesh->vertex_count, sizeof(float[4]));
    for (size_t set = 0; set < 2; set++) {
        for (size_t i = 0; sets[set] && i < mesh->vertex_count; i++)
            memcpy(both + 4 * i + 2 * set, sets[set] + 2 * i, sizeof(float[2]));
        free(sets[set]);
    }
    mesh->attributes[SHOW_UV] = both;
    mesh->components[SHOW_UV] = 4;
}

// Keeps the four heaviest influences on each vertex, heaviest first.
static void add_influences(struct mesh *mesh, const float *joints, const float *weights)
{
    for (size_t i = 0; i < 4 * (size_t)mesh->vertex_count; i++) {
        float *kept_joints = mesh->attributes[SHOW_JOINTS] + i / 4 * 4;
        float *kept = mesh->attributes[SHOW_WEIGHTS] + i / 4 * 4;
        if (!(weights[i] > kept[3] && weights[i] <= UINT16_MAX && joints[i] >= 0))
            continue;
        int at = 3;
        for (; at > 0 && weights[i] > kept[at - 1]; at--) {
            kept[at] = kept[at - 1];
            kept_joints[at] = kept_joints[at - 1];
        }
        kept[at] = weights[i];
        kept_joints[at] = floorf(fminf(joints[i], ASSET_NODE_LIMIT));
    }
}

static void read_influences(struct primitive *primitive, uint32_t *joints_needed)
{
    struct mesh *mesh = &primitive->mesh;
    for (uint32_t set = 0, more = true; set < WEIGHT_SETS && more; set++) {
        float *joints = read_numbered(primitive, "JOINTS", set, 4);
        float *weights = read_numbered(primitive, "WEIGHTS", set, 4);
        more = joints && weights;
        for (int slot = SHOW_JOINTS; more && set == 0 && slot <= SHOW_WEIGHTS; slot++) {
            mesh->attributes[slot] = memory_allocate(mesh->vertex_count, sizeof(float[4]));
            mesh->components[slot] = 4;
        }
        if (more)
            add_influences(mesh, joints, weights);
        free(joints);
        free(weights);
    }
    for (size_t i = 0; mesh->attributes[SHOW_WEIGHTS] && i < mesh->vertex_count; i++) {
        float *weights = mesh->attributes[SHOW_WEIGHTS] + 4 * i;
        float sum = weights[0] + weights[1] + weights[2] + weights[3];
        for (size_t k = 0; k < 4; k++) {
            weights[k] = sum > 0 ? weights[k] / sum : (float)(k == 0);
            uint32_t joint = (uint32_t)mesh->attributes[SHOW_JOINTS][4 * i + k];
            *joints_needed = joint >= *joints_needed ? joint + 1 : *joints_needed;
        }
    }
}

static void read_morphs(struct primitive *primitive, const json_t *targets)
{
    struct mesh *mesh = &primitive->mesh;
    if (json_array_size(targets) > ASSET_MORPH_LIMIT)
        gltf_fail(primitive->gltf, "has more than the limit of %d morph targets",
                  ASSET_MORPH_LIMIT);
    if (json_array_size(targets) == 0 || primitive->gltf->failed)
        return;
    mesh->morph_count = (uint32_t)json_array_size(targets);
    mesh->morphs = memory_allocate(mesh->morph_count, sizeof *mesh->morphs);
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        json_t *target = json_array_get(targets, i);
        mesh->morphs[i].positions = read_values(primitive, target, "POSITION", 3, &(uint32_t){3});
        if (mesh->attributes[SHOW_NORMAL])
            mesh->morphs[i].normals = read_values(primitive, target, "NORMAL", 3, &(uint32_t){3});
    }
}

static void open_draco(struct primitive *primitive, const json_t *packing,
                       const struct gltf_bytes *view)
{
    struct gltf *gltf = primitive->gltf;
    if (!gltf_spend(gltf, view->size, 1))
        return;
    struct draco_mesh decoded;
    primitive->draco = draco_create(view->data, view->size, &decoded);
    if (!primitive->draco) {
        gltf_fail(gltf, "its Draco data is damaged");
        return;
    }
    primitive->packed_attributes = json_object_get(packing, "attributes");
    primitive->stored_count = decoded.vertex_count;
    if (decoded.indices && gltf_spend(gltf, decoded.index_count, sizeof(uint32_t))) {
        primitive->mesh.primitive = SHOW_TRIANGLES;
        primitive->mesh.indices =
            memory_copy(decoded.indices, decoded.index_count, sizeof(uint32_t));
        primitive->mesh.index_count = decoded.index_count;
    }
}

// Primitives often share one large set of vertices, so each takes only those that it draws.
static void select_vertices(struct primitive *primitive)
{
    struct mesh *mesh = &primitive->mesh;
    uint32_t stored = primitive->stored_count;
    mesh->vertex_count = mesh->indices ? 0 : stored;
    if (!mesh->indices || !gltf_spend(primitive->gltf, stored / 256, 1))
        return;
    uint32_t *numbers = memory_allocate(stored, sizeof *numbers); // counted from 1
    primitive->order =
        memory_allocate(stored < mesh->index_count ? stored : mesh->index_count, sizeof(uint32_t));
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        uint32_t index = mesh->indices[i];
        if (index >= stored) {
            gltf_fail(primitive->gltf, "index %u is past its %u vertices", index, stored);
            break;
        }
        if (!numbers[index]) {
            primitive->order[mesh->vertex_count] = index;
            numbers[index] = ++mesh->vertex_count;
        }
        mesh->indices[i] = numbers[index] - 1;
    }
    free(numbers);
}

// Counts the primitive against the limits before anything is read, from what its accessors claim,
// or its Draco data where that claims more.
static bool check_claims(struct primitive *primitive, uint32_t positions, uint32_t indices,
                         const struct gltf_bytes *packed)
{
    struct gltf *gltf = primitive->gltf;
    uint32_t stored = gltf_whole(gltf, gltf_item(gltf, "accessors", positions), "count", 0);
    uint32_t corners = gltf_whole(gltf, gltf_item(gltf, "accessors", indices), "count", stored);
    enum show_primitive mode = primitive->mesh.primitive;
    primitive->stored_count = stored;
    struct draco_claim draco =
        packed ? draco_read_claim(packed->data, packed->size) : (struct draco_claim){0};
    uint32_t triangles = mode == SHOW_TRIANGLES || mode <= SHOW_LINES ? corners / 3 : corners;
    gltf->vertices += MAX(MIN(stored, corners), draco.vertices);
    gltf->triangles += MAX(triangles, draco.triangles);
    struct error error;
    if (!asset_check_size(stored > gltf->vertices ? stored : gltf->vertices, gltf->triangles,
                          &error))
        gltf_fail(gltf, "the model %s", error.text);
    if (mode > SHOW_TRIANGLE_FAN)
        gltf_fail(gltf, "%u is not a primitive mode", mode);
    return gltf_spend(gltf, 1, PART_COST);
}

static void read_topology(struct primitive *primitive, const json_t *object, uint32_t positions)
{
    struct gltf *gltf = primitive->gltf;
    uint32_t indices = gltf_reference(gltf, json_object_get(object, "indices"), "accessors");
    primitive->mesh.primitive = gltf_whole(gltf, object, "mode", SHOW_TRIANGLES);
    json_t *packing = gltf_extension(object, "KHR_draco_mesh_compression");
    const struct gltf_bytes *packed =
        packing ? gltf_view(gltf, gltf_required(gltf, packing, "bufferView", "bufferViews")) : NULL;
    if (!check_claims(primitive, positions, indices, packed))
        return;
    struct gltf_accessor accessor;
    if (packed) {
        open_draco(primitive, packing, packed);
    } else if (gltf_accessor_open(gltf, indices, 1, 1, &accessor)) {
        primitive->mesh.indices = gltf_accessor_indices(gltf, &accessor);
        primitive->mesh.index_count = accessor.count;
    }
    select_vertices(primitive);
}

static void read_primitive(struct gltf *gltf, const json_t *object, struct gltf_mesh *result)
{
    struct primitive primitive = {.gltf = gltf,
                                  .attributes = json_object_get(object, "attributes")};
    struct mesh *mesh = &primitive.mesh;
    uint32_t positions =
        gltf_reference(gltf, json_object_get(primitive.attributes, "POSITION"), "accessors");
    if (positions == SHOW_NONE)
        return;
    const struct gltf_material *material =
        gltf_material(gltf, gltf_reference(gltf, json_object_get(object, "material"), "materials"));

    read_topology(&primitive, object, positions);
    read_attribute(&primitive, SHOW_POSITION, "POSITION", 3, 3);
    read_attribute(&primitive, SHOW_NORMAL, "NORMAL", 3, 3);
    read_attribute(&primitive, SHOW_COLOR, "COLOR_0", 3, 4);
    if (mesh->attributes[SHOW_NORMAL])
        read_attribute(&primitive, SHOW_TANGENT, "TANGENT", 4, 4);
    read_uvs(&primitive, material);
    read_influences(&primitive, &result->joints_needed);
    read_morphs(&primitive, json_object_get(object, "targets"));
    draco_destroy(primitive.draco);
    free(primitive.order);

    if (mesh->morph_count > result->morph_count)
        result->morph_count = mesh->morph_count;
    if (gltf->failed)
        mesh_finish(mesh);
    else
        gltf->failed = !asset_add_part(gltf->asset, mesh, material->index, gltf->import->error);
}

const struct gltf_mesh *gltf_mesh(struct gltf *gltf, uint32_t index)
{
    struct gltf_mesh *mesh = &gltf->meshes[index];
    if (mesh->read || gltf->failed)
        return mesh;
    mesh->read = true;
    mesh->parts.first = (uint32_t)gltf->asset->parts.count;
    json_t *primitives = json_object_get(gltf_item(gltf, "meshes", index), "primitives");
    for (size_t i = 0; i < json_array_size(primitives) && !gltf->failed; i++)
        read_primitive(gltf, json_array_get(primitives, i), mesh);
    mesh->parts.count = (uint32_t)gltf->asset->parts.count - mesh->parts.first;
    gltf_locate(gltf, false, "meshes", index);
    return mesh;
}
