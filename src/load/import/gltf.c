// glTF 2.0: the container, the JSON and the extensions that a file demands.
#include "load/import/gltf.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum {
    GLB_HEADER = 12,
    GLB_CHUNK_HEADER = 8,
    JSON_VALUE_LIMIT = 4000000,
    SCAN_VERTICES = 1000,
};

static const char *const extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
};

static uint32_t read_uint32(const uint8_t *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return le32toh(value);
}

static bool split_glb(struct gltf *gltf, struct gltf_bytes *json, struct gltf_bytes *binary)
{
    const uint8_t *data = json->data;
    size_t size = json->size;
    if (size < GLB_HEADER)
        return gltf_fail(gltf, "is cut off within its header; copy or export it again");
    if (read_uint32(data + 4) != 2)
        return gltf_fail(gltf, "is glTF version %u; export it as glTF 2.0", read_uint32(data + 4));
    size_t length = read_uint32(data + 8);
    if (length > size)
        return gltf_fail(gltf, "is cut off after %zu of its %zu bytes; copy or export it again",
                         size, length);

    *json = (struct gltf_bytes){0};
    for (size_t at = GLB_HEADER; at + GLB_CHUNK_HEADER <= length;) {
        const uint8_t *header = data + at;
        struct gltf_bytes chunk = {.data = header + GLB_CHUNK_HEADER, .size = read_uint32(header)};
        if (chunk.size > length - at - GLB_CHUNK_HEADER)
            return gltf_fail(gltf, "is cut off within a chunk; copy or export it again");
        if (memcmp(header + 4, "JSON", 4) == 0 && !json->data)
            *json = chunk;
        if (memcmp(header + 4, "BIN", 4) == 0 && !binary->data)
            *binary = chunk;
        at += GLB_CHUNK_HEADER + chunk.size;
    }
    return json->data || gltf_fail(gltf, "has no JSON chunk; export it again");
}

static bool parse_json(struct gltf *gltf, const char *text, size_t size, bool own_file)
{
    // A parsed value takes up to a hundred times the bytes of its text.
    size_t values = 0;
    for (size_t i = 0; i < size; i++)
        values += text[i] == ',' || text[i] == '{' || text[i] == '[';
    if (values > JSON_VALUE_LIMIT)
        return gltf_fail(gltf, "has more than the limit of %d JSON values; merge its meshes",
                         JSON_VALUE_LIMIT);

    json_error_t problem;
    gltf->root = json_loadb(
        text, size, JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &problem);
    if (gltf->root)
        return true;
    if (json_error_code(&problem) == json_error_out_of_memory || !problem.text[0])
        memory_fail();
    gltf->import->line = own_file && problem.line > 0 ? (size_t)problem.line : 0;
    if ((size_t)problem.position >= size)
        return gltf_fail(gltf, "is cut off, or is not glTF: %s", problem.text);
    return gltf_fail(gltf, "is not glTF, as its JSON cannot be read: %s", problem.text);
}

static bool read_json(struct gltf *gltf, struct gltf_bytes json, bool own_file)
{
    size_t mark = json.size >= 3 && memcmp(json.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    size_t size = json.size - mark;
    char *text = gltf_lift_embedded(gltf, (const char *)json.data + mark, &size);
    bool parsed = parse_json(gltf, text, size, own_file);
    free(text);
    return parsed;
}

static bool check_demands(struct gltf *gltf)
{
    json_t *about = json_object_get(gltf->root, "asset");
    const char *version = gltf_text(about, "version", NULL);
    if (!version)
        return gltf_fail(gltf, "is not glTF, as it has no asset.version");
    const char *least = gltf_text(about, "minVersion", "2.0");
    if (version[0] != '2' || strcmp(least, "2.0") != 0)
        return gltf_fail(gltf, "is glTF version %.20s; export it as glTF 2.0", version);

    for (uint32_t i = 0; i < gltf_count(gltf, "extensionsRequired"); i++) {
        const char *name = json_string_value(gltf_item(gltf, "extensionsRequired", i));
        bool known = !name;
        for (size_t k = 0; k < LENGTH(extensions) && !known; k++)
            known = strcmp(name, extensions[k]) == 0;
        if (!known)
            return gltf_fail(gltf,
                             "requires the extension %.100s, which is not supported; export "
                             "it without that",
                             name);
    }
    return true;
}

// glTF's default material is white metal, which would hide the relief of a scan. A model of a few
// faces keeps it, as in a browser.
static void dress_bare_scan(struct gltf *gltf)
{
    if (gltf_count(gltf, "materials") > 0 || gltf->vertices < SCAN_VERTICES)
        return;
    uint32_t material = asset_add_material(gltf->asset);
    for (size_t i = 0; i < gltf->asset->parts.count; i++) {
        struct asset_part *part = &gltf->asset->parts.items[i];
        if (part->mesh.primitive == SHOW_TRIANGLES && !part->mesh.attributes[SHOW_COLOR])
            part->material = material;
    }
}

static void free_bytes(struct gltf_bytes *table, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        free(table[i].owned);
    free(table);
}

static bool read_tables(struct gltf *gltf, struct gltf_bytes binary)
{
    if (gltf_count(gltf, "materials") > ASSET_MATERIAL_LIMIT)
        return gltf_fail(gltf, "has more than the limit of %d materials", ASSET_MATERIAL_LIMIT);
    gltf->buffers = memory_allocate(gltf_count(gltf, "buffers"), sizeof *gltf->buffers);
    gltf->views = memory_allocate(gltf_count(gltf, "bufferViews"), sizeof *gltf->views);
    gltf->sparse_accessors =
        memory_allocate(gltf_count(gltf, "accessors"), sizeof *gltf->sparse_accessors);
    gltf->images = memory_allocate(gltf_count(gltf, "images"), sizeof *gltf->images);
    gltf->materials = memory_allocate(gltf_count(gltf, "materials") + 1, sizeof *gltf->materials);
    gltf->meshes = memory_allocate(gltf_count(gltf, "meshes"), sizeof *gltf->meshes);
    gltf->nodes = memory_allocate(gltf_count(gltf, "nodes"), sizeof *gltf->nodes);

    bool read =
        gltf_read_buffers(gltf, binary) && gltf_read_scene(gltf) && gltf_read_animation(gltf);
    dress_bare_scan(gltf);

    free_bytes(gltf->buffers, gltf_count(gltf, "buffers"));
    free_bytes(gltf->views, gltf_count(gltf, "bufferViews"));
    free_bytes(gltf->sparse_accessors, gltf_count(gltf, "accessors"));
    free(gltf->images);
    free(gltf->materials);
    free(gltf->meshes);
    free(gltf->nodes);
    for (size_t i = 0; i < gltf->files.count; i++)
        source_finish(&gltf->files.items[i]);
    free(gltf->files.items);
    return read;
}

bool gltf_read(struct import *import)
{
    struct gltf gltf = {.import = import, .asset = import->asset};
    struct gltf_bytes json = {.data = (const uint8_t *)import->file.data,
                              .size = import->file.size};
    struct gltf_bytes binary = {0};
    bool packed = strncmp(import->file.data, "glTF", 4) == 0;
    bool read = (!packed || split_glb(&gltf, &json, &binary)) && read_json(&gltf, json, !packed) &&
                check_demands(&gltf) && read_tables(&gltf, binary);
    json_decref(gltf.root);
    free(gltf.embedded.items);
    return read;
}
