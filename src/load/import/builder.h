// Collects the faces, lines and points of a format whose corners share a position but have
// attributes of their own, as one part for each material and kind.
#pragma once

#include "load/import/asset.h"

struct corner {
    uint32_t position;                // of those added so far
    const float *normal, *color, *uv; // 3, 3 and 2 floats, or NULL
};

struct builder *builder_create(void);
void builder_destroy(struct builder *builder);

bool builder_add_position(struct builder *builder, const double position[3], struct error *error);
uint32_t builder_position_count(const struct builder *builder);

// Adds a polygon (TRIANGLES), a line through the corners (LINES) or a point at each (POINTS).
bool builder_add(struct builder *builder, enum show_primitive kind, uint32_t material,
                 const struct corner *corners, size_t count, struct error *error);

// Whether nothing but positions has been added.
bool builder_is_empty(const struct builder *builder);

// Moves what was added into the asset's parts.
bool builder_deliver(struct builder *builder, struct asset *asset, struct error *error);
