// Where a glTF file's bytes are: buffers, views of them, and images.
#include <glib.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#include "load/import/gltf.h"

// A name with a stray % was never encoded. The caller frees the result, which is NULL on failure.
static char *decode_file_uri(struct gltf *gltf, const char *uri)
{
    if (strstr(uri, "://")) {
        gltf_fail(gltf, "%.200s is an address, and only files are read; export it as one GLB", uri);
        return NULL;
    }
    char *decoded = g_uri_unescape_string(uri, NULL);
    char *name = memory_format("%s", decoded ? decoded : uri);
    g_free(decoded);
    return name;
}

static struct gltf_bytes read_file(struct gltf *gltf, const char *uri)
{
    struct source file = {0};
    struct error error;
    char *name = decode_file_uri(gltf, uri);
    if (name && sources_read(gltf->import->sources, gltf->import->file.path, name, ASSET_FILE_LIMIT,
                             &file, &error))
        *array_add(&gltf->files) = file;
    else if (name)
        gltf_fail(gltf, "%s", error.text);
    free(name);
    return (struct gltf_bytes){.data = (const uint8_t *)file.data, .size = file.size};
}

static void read_buffer(struct gltf *gltf, uint32_t index, struct gltf_bytes binary)
{
    json_t *object = gltf_item(gltf, "buffers", index);
    struct gltf_bytes *buffer = &gltf->buffers[index];
    const char *uri = gltf_text(object, "uri", NULL);
    if (json_is_true(
            json_object_get(gltf_extension(object, "EXT_meshopt_compression"), "fallback")))
        return;
    if (uri)
        *buffer = gltf_is_embedded(uri) ? gltf_decode_embedded(gltf, uri) : read_file(gltf, uri);
    else if (index == 0)
        *buffer = binary;

    uint32_t length = gltf_whole(gltf, object, "byteLength", 0);
    if (buffer->data && buffer->size < length)
        gltf_fail(gltf, "%.200s is cut off after %zu of its %u bytes; copy or export it again",
                  uri && !gltf_is_embedded(uri) ? uri : "the data", buffer->size, length);
    else if (buffer->data && uri && !buffer->owned)
        gltf_spend(gltf, buffer->size, 1);
}

// Pictures are read only when they are needed, but a fetch should learn of them all at once.
static void list_images(struct gltf *gltf)
{
    for (uint32_t i = 0; i < gltf_count(gltf, "images") && i < ASSET_MATERIAL_LIMIT; i++) {
        const char *uri = gltf_text(gltf_item(gltf, "images", i), "uri", NULL);
        if (uri && !gltf_is_embedded(uri) && read_file(gltf, uri).data)
            source_finish(&gltf->files.items[--gltf->files.count]);
    }
}

bool gltf_read_buffers(struct gltf *gltf, struct gltf_bytes binary)
{
    for (uint32_t i = 0; i < gltf_count(gltf, "buffers"); i++) {
        bool was_failed = gltf->failed;
        size_t files = gltf->files.count;
        read_buffer(gltf, i, binary);
        gltf_locate(gltf, was_failed, "buffers", i);
        if (gltf->failed && gltf->files.count > files)
            source_finish(&gltf->files.items[--gltf->files.count]);
    }
    if (gltf->failed)
        list_images(gltf);
    return !gltf->failed;
}

static struct gltf_bytes slice_buffer(struct gltf *gltf, const json_t *object)
{
    uint32_t index = gltf_required(gltf, object, "buffer", "buffers");
    size_t offset = gltf_whole(gltf, object, "byteOffset", 0);
    size_t length = gltf_whole(gltf, object, "byteLength", 0);
    size_t stride = gltf_whole(gltf, object, "byteStride", 0);
    if (gltf->failed)
        return (struct gltf_bytes){0};
    const struct gltf_bytes *buffer = &gltf->buffers[index];
    if (buffer->data && offset <= buffer->size && length <= buffer->size - offset)
        return (struct gltf_bytes){.data = buffer->data + offset, .size = length, .stride = stride};
    gltf_fail(gltf, "lies outside buffers[%u], which has %zu bytes", index, buffer->size);
    return (struct gltf_bytes){0};
}

// The decoders assert, rather than check, that they suit the stride and the count.
static bool decode_meshopt(void *data, size_t count, struct gltf_bytes packed, const char *mode)
{
    size_t stride = packed.stride;
    if (strcmp(mode, "ATTRIBUTES") == 0)
        return stride > 0 && stride % 4 == 0 && stride <= 256 &&
               meshopt_decodeVertexBuffer(data, count, stride, packed.data, packed.size) == 0;
    if (stride != 2 && stride != 4)
        return false;
    if (strcmp(mode, "TRIANGLES") == 0)
        return count % 3 == 0 &&
               meshopt_decodeIndexBuffer(data, count, stride, packed.data, packed.size) == 0;
    return strcmp(mode, "INDICES") == 0 &&
           meshopt_decodeIndexSequence(data, count, stride, packed.data, packed.size) == 0;
}

static bool filter_meshopt(void *data, size_t count, size_t stride, const char *filter)
{
    if (strcmp(filter, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(data, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(data, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0 && stride % 4 == 0)
        meshopt_decodeFilterExp(data, count, stride);
    else
        return strcmp(filter, "NONE") == 0;
    return true;
}

static struct gltf_bytes unpack_view(struct gltf *gltf, const json_t *view, const json_t *packing)
{
    struct gltf_bytes packed = slice_buffer(gltf, packing);
    size_t count = gltf_whole(gltf, packing, "count", 0);
    size_t stride = gltf_whole(gltf, view, "byteStride", 0);
    if (!gltf_spend(gltf, count, packed.stride))
        return (struct gltf_bytes){0};
    void *data = memory_allocate(count, packed.stride);
    if (!decode_meshopt(data, count, packed, gltf_text(packing, "mode", "")) ||
        !filter_meshopt(data, count, packed.stride, gltf_text(packing, "filter", "NONE")))
        gltf_fail(gltf, "its EXT_meshopt_compression data is damaged");
    return (struct gltf_bytes){data, count * packed.stride, stride, data};
}

const struct gltf_bytes *gltf_view(struct gltf *gltf, uint32_t index)
{
    if (index == SHOW_NONE || gltf->failed)
        return NULL;
    struct gltf_bytes *view = &gltf->views[index];
    if (!view->data) {
        json_t *object = gltf_item(gltf, "bufferViews", index);
        json_t *packing = gltf_extension(object, "EXT_meshopt_compression");
        *view = packing ? unpack_view(gltf, object, packing) : slice_buffer(gltf, object);
        gltf_locate(gltf, false, "bufferViews", index);
    }
    return gltf->failed ? NULL : view;
}

static uint32_t read_image(struct gltf *gltf, uint32_t index)
{
    json_t *object = gltf_item(gltf, "images", index);
    const char *uri = gltf_text(object, "uri", NULL), *path = gltf->import->file.path;
    if (uri && !gltf_is_embedded(uri)) {
        char *name = decode_file_uri(gltf, uri);
        uint32_t image = name ? asset_add_image_file(gltf->asset, path, name) : SHOW_NONE;
        free(name);
        return image;
    }
    struct gltf_bytes bytes = uri ? gltf_decode_embedded(gltf, uri) : (struct gltf_bytes){0};
    const struct gltf_bytes *view =
        uri ? NULL : gltf_view(gltf, gltf_required(gltf, object, "bufferView", "bufferViews"));
    if (view && gltf_spend(gltf, view->size, 1))
        bytes = (struct gltf_bytes){.size = view->size,
                                    .owned = memory_copy(view->data, view->size, 1)};
    *array_add(&gltf->asset->images) = (struct asset_image){
        .name = memory_format("%s: images[%u]", path, index),
        .data = bytes.owned,
        .size = bytes.size,
    };
    return (uint32_t)gltf->asset->images.count - 1;
}

uint32_t gltf_image(struct gltf *gltf, uint32_t index)
{
    if (index == SHOW_NONE || gltf->failed)
        return SHOW_NONE;
    if (!gltf->images[index]) {
        uint32_t image = read_image(gltf, index);
        gltf->images[index] = gltf->failed ? 0 : image + 1;
        gltf_locate(gltf, false, "images", index);
    }
    return gltf->images[index] - 1;
}
