// A model as its file describes it, in one form for every format.
#pragma once

#include "base/memory.h"
#include "load/mesh.h"
#include "load/picture/memo.h"

enum {
    ASSET_FILE_LIMIT = 1 << 30,
    ASSET_DATA_LIMIT = 1 << 30, // bytes of geometry and animation, once unpacked
    ASSET_VERTEX_LIMIT = 30000000,
    ASSET_TRIANGLE_LIMIT = 20000000,
    ASSET_MATERIAL_LIMIT = 10000,
    ASSET_NODE_LIMIT = 1000000, // instances included
    ASSET_DEPTH_LIMIT = 1000,
    ASSET_MORPH_LIMIT = 256,
};

// Beyond this, the square of a length would not fit in a float.
#define ASSET_COORDINATE_LIMIT 1e15F
// Beyond this, a place is taken for one in map coordinates, which have more digits than a float.
#define ASSET_FAR_OFFSET 1e4

// A picture: bytes that were inside the model, or else the file `name` beside the source `from`.
struct asset_image {
    char *name;
    const char *from;
    void *data;
    size_t size;
    bool required; // the config names it, so it may not be missing
    bool missing;
};

// The maps of `show` number the asset's images. Its LINEAR flag gives the colour space of its own
// and its vertices' colours, and LIT only says that it would like light.
struct asset_material {
    struct show_material show;
    bool one_sided;
    bool unset;              // the file gives no material, so any colour replaces this one
    bool flat;               // normals that are missing are the faces' own
    bool maybe_height;       // the normal map may turn out to hold heights
    bool colors_are_spare;   // the vertices' colours serve only where the colour map is missing
    uint32_t flag_for_alpha; // to be added if the colour map turns out to have alpha
};

// An indexed list of points, lines or triangles, whose numbers are all finite. A normal may be
// zero, for "unknown". Joints count within the skin, and weights add up to 1.
struct asset_part {
    struct mesh mesh;
    uint32_t material;
};

struct asset_node {
    struct show_node pose;     // the parent is an earlier node
    float matrix[16];          // the same place, as a matrix
    struct show_range parts;   // what it shows; nodes may share them
    struct show_range joints;  // its skin
    struct show_range weights; // one for each morph of its parts
};

// The target is a node, and values are laid out as in a show.
struct asset_channel {
    uint32_t path, interpolation, node, width, key_count;
    float *times, *values;
};

// Owns its arrays. All zeros is empty.
struct asset {
    ARRAY(struct asset_image) images;
    struct memo image_files;
    ARRAY(struct asset_material) materials;
    ARRAY(struct asset_part) parts;
    ARRAY(struct asset_node) nodes;
    ARRAY(struct show_joint) joints;
    ARRAY(float) weights;
    ARRAY(struct asset_channel) channels; // of the chosen clip
};

void asset_finish(struct asset *asset);

// Adds a matte, two-sided, unset material in sRGB, and returns its number.
uint32_t asset_add_material(struct asset *asset);

// Returns the number of the image for a file, which is added unless it is there already.
uint32_t asset_add_image_file(struct asset *asset, const char *from, const char *name);

// Takes over `mesh`, also on failure, and makes it what a part promises. Its indices must be in
// range. A mesh with nothing to draw adds no part.
bool asset_add_part(struct asset *asset, struct mesh *mesh, uint32_t material, struct error *error);

// Adds a node that has no parent and stays where it is. The result lasts until the next is added.
struct asset_node *asset_add_node(struct asset *asset);

// Refuses counts that are over the limits.
bool asset_check_size(uint64_t vertices, uint64_t triangles, struct error *error);
