// The steps that turn an asset into draws, in the order that model.c takes them.
#pragma once

#include <cglm/types.h>

#include "load/import/asset.h"
#include "load/model/model.h"
#include "load/picture/memo.h"
#include "load/progress.h"

enum {
    BAKE_DRAW_LIMIT = 20000,
};

// A picture that the materials use, either as colours or as data.
struct bake_texture {
    uint32_t image;
    bool srgb;
    struct show_size size; // as stored
    uint32_t index;        // in the show
    bool translucent;
};

// What the clip does to one of the asset's nodes.
struct bake_node {
    mat4 world;      // at rest
    mat4 relative;   // to the anchor
    uint32_t anchor; // the nearest node, from this one up, that the clip moves; or SHOW_NONE
    bool morphing;   // the clip drives its weights
    uint32_t number; // in the rig, or SHOW_NONE
};

// One place where a batch is drawn. The fields are those of a show_draw, but count in the asset.
struct bake_use {
    mat4 matrix;
    uint32_t node;
    struct show_range joints;
    uint32_t weights;
};

// Geometry that is stored once and has one material. It has joints or morphs only if they move.
struct bake_batch {
    struct mesh mesh;
    uint32_t material;
    ARRAY(struct bake_use) uses;
    size_t vertex_room, index_room;
};

struct bake {
    struct load *load;
    const struct model_look *look;
    struct error *error;
    const char *name; // for messages
    uint64_t budget;  // bytes of GPU memory
    struct asset asset;

    ARRAY(struct bake_texture) textures; // the materials' maps come to number these
    uint64_t stored_pixels;              // in their files
    struct memo materials;               // that are in the show

    struct bake_node *nodes;
    float duration;
    ARRAY(struct show_node) rig_nodes;
    ARRAY(struct show_channel) rig_channels; // one for each of the asset's

    uint32_t *part_uses; // how many nodes show each part
    float pixel;         // the length in the model that a pixel will about cover
    ARRAY(struct bake_batch) batches;
};

// --- model.c

bool bake_has_shader(const struct bake *bake);

// How many pixels across the model may come to be, at most.
uint32_t bake_span(const struct bake *bake);
// The shorter side of the largest picture that the show is for.
uint32_t bake_short_side(const struct bake *bake);

// These set the error and return false.
bool bake_refuse_memory(const struct bake *bake, uint64_t needed);
bool bake_refuse_draws(const struct bake *bake);

// --- material.c

// Applies the look. `from` is the source that its texture is relative to.
bool materials_apply_look(struct bake *bake, const char *from);

// Drops the attributes that a part's material has no use for.
void material_trim(const struct bake *bake, struct asset_part *part);

// Gives a part the normals, tangents and colour space that its material needs.
void material_shade(const struct bake *bake, struct asset_part *part, bool simplified);

uint32_t material_write(struct bake *bake, const struct bake_batch *batch);

// --- maps.c

// Reads and measures the pictures. A map whose file is missing is dropped with a warning.
bool maps_read(struct bake *bake);

// What the textures would take if they were scaled to fit in `room` bytes, as far as they can be.
uint64_t maps_cost(const struct bake *bake, uint64_t room);
bool maps_write(struct bake *bake, uint64_t room);

// --- rig.c

// Places the nodes, and drops the channels that change nothing.
void rig_survey(struct bake *bake);

// Whether the clip moves any of these joints.
bool rig_moves(const struct bake *bake, struct show_range joints);

// Picks the nodes and channels that the batches depend on, and returns the rig or SHOW_NONE.
uint32_t rig_write(struct bake *bake);

// --- detail.c

// Welds, simplifies and shades the parts.
void detail_fit(struct bake *bake);

// --- batch.c

// Moves the parts into batches.
bool batches_make(struct bake *bake);

// --- extent.c

bool extent_measure(const struct bake *bake, struct model_result *result);

// --- pack.c

// The most GPU memory that a mesh will take once it is packed.
uint64_t pack_cost(const struct mesh *mesh);
bool pack_batches(struct bake *bake, struct show_range *draws);
