// What the parts of the glTF reader share.
//
// The first failure is remembered and later ones are dropped, so code can read on with defaults
// and look at `failed` only before it relies on what it read.
#pragma once

#include <jansson.h>

#include "load/import/import.h"

// Bytes that a buffer, a view or an accessor stands for. `owned` is freed with the reader.
struct gltf_bytes {
    const uint8_t *data;
    size_t size, stride;
    void *owned;
};

// The numbers that glTF gives component types.
enum gltf_type {
    GLTF_INT8 = 5120,
    GLTF_UINT8,
    GLTF_INT16,
    GLTF_UINT16,
    GLTF_UINT32 = 5125,
    GLTF_FLOAT,
};

// `count` elements that are all within `data`.
struct gltf_accessor {
    const uint8_t *data;
    size_t stride;
    uint32_t count, components;
    enum gltf_type type;
    bool normalized;
};

// A material as the asset has it, with the TEXCOORD numbers of its two sets of coordinates.
struct gltf_material {
    bool read;
    uint32_t index;
    uint32_t uv_sets[2], uv_set_count;
};

struct gltf_mesh {
    bool read;
    struct show_range parts;
    uint32_t morph_count;
    uint32_t joints_needed; // the highest joint number that has weight, plus 1
};

// Each array has an item for each of the file's, filled when it is first needed.
struct gltf {
    struct import *import;
    struct asset *asset;
    json_t *root;
    bool failed;
    uint64_t unpacked, vertices, triangles;
    ARRAY(struct source) files;
    ARRAY(struct gltf_bytes) embedded; // base64 text, within the file
    struct gltf_bytes *buffers, *views, *sparse_accessors;
    uint32_t *images;                // the asset's number plus 1
    struct gltf_material *materials; // and the default material after them
    struct gltf_mesh *meshes;
    uint32_t *nodes; // the asset's number
};

// --- gltf_json.c

// Returns false.
__attribute__((format(printf, 2, 3))) bool gltf_fail(struct gltf *gltf, const char *format, ...);

// Says, of a failure since `was_failed` was taken, in which item of a table it happened.
void gltf_locate(struct gltf *gltf, bool was_failed, const char *table, uint32_t index);

// Counts `count * size` bytes against the limit on what a file may unpack to.
bool gltf_spend(struct gltf *gltf, uint64_t count, uint64_t size);

uint32_t gltf_count(const struct gltf *gltf, const char *table);
json_t *gltf_item(const struct gltf *gltf, const char *table, uint32_t index);
json_t *gltf_extension(const json_t *object, const char *name);
bool gltf_requires(const struct gltf *gltf, const char *extension);

// The item of `table` that `value` refers to. SHOW_NONE where `value` is NULL, and on failure.
uint32_t gltf_reference(struct gltf *gltf, const json_t *value, const char *table);
// The same for a property that must be there.
uint32_t gltf_required(struct gltf *gltf, const json_t *object, const char *key, const char *table);

// These take a NULL object, and give the fallback, or leave `values`, where the key is absent.
uint32_t gltf_whole(struct gltf *gltf, const json_t *object, const char *key, uint32_t fallback);
float gltf_number(struct gltf *gltf, const json_t *object, const char *key, float fallback);
void gltf_numbers(struct gltf *gltf, const json_t *object, const char *key, float *values,
                  size_t count);
const char *gltf_text(const json_t *object, const char *key, const char *fallback);

// --- gltf_embedded.c

// Gives the JSON text without its long data URIs, and its new size. The caller frees it.
char *gltf_lift_embedded(struct gltf *gltf, const char *text, size_t *size);

bool gltf_is_embedded(const char *uri);
struct gltf_bytes gltf_decode_embedded(struct gltf *gltf, const char *uri);

// --- gltf_buffer.c

// `binary` is a GLB's own chunk. Every buffer is tried, so that all the missing ones get listed.
bool gltf_read_buffers(struct gltf *gltf, struct gltf_bytes binary);

// A buffer view, unpacked if it is compressed. NULL on failure, and for SHOW_NONE.
const struct gltf_bytes *gltf_view(struct gltf *gltf, uint32_t index);

// The asset's number for an image.
uint32_t gltf_image(struct gltf *gltf, uint32_t index);

// --- gltf_accessor.c

// Reads an accessor's count, type and shape, but not where its data is.
bool gltf_accessor_describe(struct gltf *gltf, uint32_t index, struct gltf_accessor *accessor);

// Also finds the data. Fails unless an element has from `least` to `most` components.
bool gltf_accessor_open(struct gltf *gltf, uint32_t index, uint32_t least, uint32_t most,
                        struct gltf_accessor *accessor);

// The elements `order[0..count)`, or the first `count`, as floats. NULL on failure.
float *gltf_accessor_floats(struct gltf *gltf, const struct gltf_accessor *accessor,
                            const uint32_t *order, uint32_t count);
uint32_t *gltf_accessor_indices(struct gltf *gltf, const struct gltf_accessor *accessor);

// --- gltf_material.c, gltf_mesh.c, gltf_scene.c and gltf_animation.c

// SHOW_NONE gives the default material.
const struct gltf_material *gltf_material(struct gltf *gltf, uint32_t index);
const struct gltf_mesh *gltf_mesh(struct gltf *gltf, uint32_t index);
bool gltf_read_scene(struct gltf *gltf);
bool gltf_read_animation(struct gltf *gltf);
