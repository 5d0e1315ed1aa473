// glTF's typed arrays: strided, quantised and sparse.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "load/import/gltf.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF's numbers are read in place");

// 0 for an unknown type.
static size_t type_size(uint32_t type)
{
    if (type == GLTF_INT8 || type == GLTF_UINT8)
        return 1;
    if (type == GLTF_INT16 || type == GLTF_UINT16)
        return 2;
    return type == GLTF_UINT32 || type == GLTF_FLOAT ? 4 : 0;
}

static size_t element_size(const struct gltf_accessor *accessor)
{
    return accessor->components * type_size(accessor->type);
}

bool gltf_accessor_describe(struct gltf *gltf, uint32_t index, struct gltf_accessor *accessor)
{
    static const char *const shapes[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    json_t *object = gltf_item(gltf, "accessors", index);
    *accessor = (struct gltf_accessor){
        .count = gltf_whole(gltf, object, "count", 0),
        .type = gltf_whole(gltf, object, "componentType", 0),
        .normalized = json_is_true(json_object_get(object, "normalized")),
    };
    for (uint32_t i = 0; i < LENGTH(shapes); i++)
        if (shapes[i] && strcmp(gltf_text(object, "type", ""), shapes[i]) == 0)
            accessor->components = i;
    if (element_size(accessor) == 0)
        gltf_fail(gltf, "its type or componentType is not one that can be used here");
    if (accessor->count > 3 * ASSET_TRIANGLE_LIMIT)
        gltf_fail(gltf, "has more than the limit of %d elements", 3 * ASSET_TRIANGLE_LIMIT);
    return !gltf->failed;
}

// Points the accessor at the bufferView and byteOffset that `object` gives.
static bool place(struct gltf *gltf, const json_t *object, struct gltf_accessor *accessor)
{
    uint32_t index = gltf_required(gltf, object, "bufferView", "bufferViews");
    uint64_t offset = gltf_whole(gltf, object, "byteOffset", 0);
    const struct gltf_bytes *view = gltf_view(gltf, index);
    if (!view)
        return false;
    size_t size = element_size(accessor);
    accessor->stride = view->stride ? view->stride : size;
    uint64_t span = accessor->count ? (accessor->count - 1ULL) * accessor->stride + size : 0;
    if (offset + span > view->size) {
        gltf_fail(gltf, "its %u elements run past the end of bufferViews[%u]", accessor->count,
                  index);
        return false;
    }
    accessor->data = view->data + offset;
    return true;
}

static void apply_sparse(struct gltf *gltf, const json_t *sparse,
                         const struct gltf_accessor *accessor, uint8_t *data)
{
    json_t *indices = json_object_get(sparse, "indices");
    struct gltf_accessor values = *accessor;
    values.count = gltf_whole(gltf, sparse, "count", 0);
    struct gltf_accessor places = {
        .count = values.count,
        .components = 1,
        .type = gltf_whole(gltf, indices, "componentType", 0),
    };
    if (!place(gltf, indices, &places) || !place(gltf, json_object_get(sparse, "values"), &values))
        return;
    uint32_t *at = gltf_accessor_indices(gltf, &places);
    size_t size = element_size(accessor);
    for (size_t i = 0; at && i < values.count && !gltf->failed; i++) {
        if (at[i] < accessor->count)
            memcpy(data + at[i] * size, values.data + i * values.stride, size);
        else
            gltf_fail(gltf, "its sparse index %u is past its %u elements", at[i], accessor->count);
    }
    free(at);
}

static bool find_data(struct gltf *gltf, uint32_t index, struct gltf_accessor *accessor)
{
    static const uint8_t zeros[sizeof(float[16])];
    json_t *object = gltf_item(gltf, "accessors", index);
    accessor->data = zeros;
    if (json_object_get(object, "bufferView") && !place(gltf, object, accessor))
        return false;
    json_t *sparse = json_object_get(object, "sparse");
    if (!sparse)
        return true;

    size_t size = element_size(accessor);
    struct gltf_bytes *filled = &gltf->sparse_accessors[index];
    if (!filled->owned && gltf_spend(gltf, accessor->count, size)) {
        uint8_t *data = filled->owned = memory_allocate(accessor->count, size);
        for (size_t i = 0; accessor->stride > 0 && i < accessor->count; i++)
            memcpy(data + i * size, accessor->data + i * accessor->stride, size);
        apply_sparse(gltf, sparse, accessor, data);
    }
    accessor->data = filled->owned;
    accessor->stride = size;
    return !gltf->failed;
}

bool gltf_accessor_open(struct gltf *gltf, uint32_t index, uint32_t least, uint32_t most,
                        struct gltf_accessor *accessor)
{
    *accessor = (struct gltf_accessor){0};
    if (gltf->failed || index == SHOW_NONE)
        return false;
    if (gltf_accessor_describe(gltf, index, accessor)) {
        if (accessor->components >= least && accessor->components <= most)
            find_data(gltf, index, accessor);
        else
            gltf_fail(gltf, "has %u numbers an element, where %u are needed", accessor->components,
                      least);
    }
    gltf_locate(gltf, false, "accessors", index);
    return !gltf->failed;
}

static uint32_t read_unsigned(const uint8_t *bytes, size_t size)
{
    uint32_t value = bytes[0];
    if (size == 2)
        value |= (uint32_t)bytes[1] << 8;
    if (size == 4)
        memcpy(&value, bytes, sizeof value);
    return value;
}

static void read_element(const struct gltf_accessor *accessor, const uint8_t *bytes, float *values)
{
    if (accessor->type == GLTF_FLOAT) {
        memcpy(values, bytes, accessor->components * sizeof(float));
        return;
    }
    size_t size = type_size(accessor->type);
    bool is_signed = accessor->type == GLTF_INT8 || accessor->type == GLTF_INT16;
    float range = (float)(1ULL << 8 * size), top = (is_signed ? range / 2 : range) - 1;
    for (uint32_t k = 0; k < accessor->components; k++) {
        float value = (float)read_unsigned(bytes + k * size, size);
        value -= value > top ? range : 0;
        values[k] = !accessor->normalized ? value : value < -top ? -1 : value / top;
    }
}

float *gltf_accessor_floats(struct gltf *gltf, const struct gltf_accessor *accessor,
                            const uint32_t *order, uint32_t count)
{
    size_t width = accessor->components;
    if (!gltf_spend(gltf, count, width * sizeof(float)))
        return NULL;
    float *values = memory_allocate(count, width * sizeof(float));
    for (size_t i = 0; i < count; i++)
        read_element(accessor, accessor->data + (order ? order[i] : i) * accessor->stride,
                     values + i * width);
    return values;
}

uint32_t *gltf_accessor_indices(struct gltf *gltf, const struct gltf_accessor *accessor)
{
    if (accessor->type != GLTF_UINT8 && accessor->type != GLTF_UINT16 &&
        accessor->type != GLTF_UINT32)
        gltf_fail(gltf, "indices must be unsigned whole numbers");
    if (!gltf_spend(gltf, accessor->count, sizeof(uint32_t)))
        return NULL;
    size_t size = type_size(accessor->type);
    uint32_t *indices = memory_allocate(accessor->count, sizeof *indices);
    for (size_t i = 0; i < accessor->count; i++)
        indices[i] = read_unsigned(accessor->data + i * accessor->stride, size);
    return indices;
}
