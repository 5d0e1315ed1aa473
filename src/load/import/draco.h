// Meshes compressed with Draco, for C.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct draco_mesh {
    uint32_t vertex_count, index_count;
    const uint32_t *indices; // NULL for a point cloud
};

struct draco_attribute {
    uint32_t components;
    const float *values; // whole numbers are not scaled
};

struct draco_claim {
    uint32_t vertices, triangles;
};

// What the data says that it will unpack to, without unpacking it. Zeros where that cannot be read.
struct draco_claim draco_read_claim(const void *data, size_t size);

// Returns NULL for damaged data. Everything that it hands out lasts until it is destroyed.
struct draco_decoder *draco_create(const void *data, size_t size, struct draco_mesh *mesh);
void draco_destroy(struct draco_decoder *decoder);

// The values are NULL where there is no such attribute.
struct draco_attribute draco_read_attribute(struct draco_decoder *decoder, uint32_t id);

#ifdef __cplusplus
}
#endif
