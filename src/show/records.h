// The records that a show is made of. Every field is four bytes wide, so there is no padding.
// Matrices are column-major. A show is a cache: change these freely, with SHOW_VERSION.
#pragma once

#include <stdint.h>

#define SHOW_VERSION 3
#define SHOW_NONE UINT32_MAX

enum {
    SHOW_MESH_VERTICES = 65535, // so that every index fits in 16 bits
    SHOW_DRAW_JOINTS = 32,      // so that a palette fits in GLES2's 128 vertex uniforms
    SHOW_OBJECT_COPIES = 1000000,
    SHOW_WEEK_MINUTES = 7 * 24 * 60,
};

// Consecutive records of another table.
struct show_range {
    uint32_t first, count;
};

// Bytes of the show, 16-byte aligned. Text ends in a NUL, and an empty blob reads as "".
struct show_blob {
    uint32_t offset, size;
};

// A box along the axes.
struct show_bounds {
    float low[3], high[3];
};

enum show_antialias {
    SHOW_ANTIALIAS_AUTO,
    SHOW_ANTIALIAS_ON,
    SHOW_ANTIALIAS_OFF,
};

// Display 0 is [display]. A named one already holds what it inherits from that.
struct show_display {
    struct show_blob name;
    uint32_t width, height; // 0 for auto
    float refresh;          // hertz; 0 for any
    uint32_t rotate;        // 0, 90, 180 or 270, clockwise
    uint32_t antialias;
    float max_fps;             // 0 for no limit
    struct show_range entries; // the playlist, never empty
    struct show_range periods; // opening hours; empty for always
    struct show_blob timezone; // empty for the device's
};

struct show_entry {
    uint32_t scene;
};

// Minutes from Monday 00:00, local time. start < end; `end` may lie in the next week.
struct show_period {
    uint32_t start, end;
};

enum show_projection {
    SHOW_PROJECTION_PERSPECTIVE,
    SHOW_PROJECTION_ORTHOGRAPHIC,
    SHOW_PROJECTION_NONE,
};

enum show_camera_flag {
    SHOW_CAMERA_EYE = 1 << 0, // without it the eye is placed so as to frame the scene
    SHOW_CAMERA_NEAR = 1 << 1,
    SHOW_CAMERA_FAR = 1 << 2,
    SHOW_CAMERA_TOUCH = 1 << 3,
};

struct show_camera {
    uint32_t projection, flags;
    float eye[3], target[3], up[3]; // the target is the scene's centre unless the config gave one
    float fov, near, far;
    float radius; // from the target to the farthest vertex at rest
};

struct show_scene {
    struct show_blob name;
    float top[4], bottom[4]; // the background, in sRGB
    float duration, fade;    // seconds
    struct show_camera camera;
    struct show_range objects;
    struct show_range layouts; // one a picture size; empty where there is no text or image
};

// A vertex v of a copy is shown at: position + the copy's offset + spin(time) * base * v.
struct show_object {
    struct show_range draws;
    uint32_t rig;       // SHOW_NONE unless the model is animated
    float base[16];     // centring, up axis, scale and rotation
    float spin;         // degrees a second
    float spin_axis[3]; // of length 1
    float position[3];
    uint32_t grid[3]; // at least 1 each; with copies, meshes are triangles, lines or points only
    float spacing[3];
    struct show_blob outline; // xyz floats: a few hundred of the outermost v, over all time
};

// What is known of a draw's triangles. All but BOTH promise counter-clockwise front faces.
enum show_sides {
    SHOW_SIDES_BOTH,
    SHOW_SIDES_CLOSED, // back faces are hidden from outside
    SHOW_SIDES_CONVEX, // closed, and no front face hides another
    SHOW_SIDES_FRONT,  // the material asks that back faces never show
};

// An object's v is node * matrix * attribute or, with joints, the weighted sum of
// node * bind * attribute.
struct show_draw {
    uint32_t mesh, material, sides;
    uint32_t node;            // counted from the rig's first, or SHOW_NONE
    struct show_range joints; // what the mesh's joint numbers mean
    uint32_t weights;         // the first of the rig's weights, where the mesh has morphs
    float matrix[16];
    float center[3]; // of the mesh, in the units of its position attribute; orders blended draws
};

// In the order of GL's and glTF's numbers.
enum show_primitive {
    SHOW_POINTS,
    SHOW_LINES,
    SHOW_LINE_LOOP,
    SHOW_LINE_STRIP,
    SHOW_TRIANGLES,
    SHOW_TRIANGLE_STRIP,
    SHOW_TRIANGLE_FAN,
};

enum show_slot {
    SHOW_POSITION,
    SHOW_NORMAL,
    SHOW_COLOR,   // in the colour space of the material's `color`
    SHOW_UV,      // one set in xy, and maybe a second in zw; v runs down the picture
    SHOW_TANGENT, // with its handedness in w
    SHOW_JOINTS,
    SHOW_WEIGHTS,
    SHOW_SLOTS,
};

// The normalised types map to -1..1 (signed) or 0..1 (unsigned).
enum show_type {
    SHOW_FLOAT,
    SHOW_SNORM8,
    SHOW_UNORM8,
    SHOW_SNORM16,
    SHOW_UNORM16,
    SHOW_UINT8,
    SHOW_TYPES,
};

struct show_attribute {
    uint32_t type;
    uint32_t components; // 0 where the mesh lacks it
    uint32_t offset;     // a multiple of 4, as is the stride
};

struct show_mesh {
    uint32_t primitive, vertex_count, stride;
    uint32_t index_count;  // 0 to draw from arrays
    uint32_t coarse_count; // indices of a cheaper version, after those; 0 for none
    struct show_attribute attributes[SHOW_SLOTS];
    struct show_bounds bounds; // of its positions
    struct show_blob vertices; // interleaved
    struct show_blob indices;  // uint16_t
    struct show_range morphs;  // with any, positions and normals are three floats
};

// What weight 1 adds to each vertex: xyz floats. Either may be empty.
struct show_morph {
    struct show_blob positions, normals;
    struct show_bounds bounds; // of those positions
};

enum show_wrap {
    SHOW_WRAP_REPEAT,
    SHOW_WRAP_CLAMP,
    SHOW_WRAP_MIRROR,
};

struct show_map {
    uint32_t texture; // or SHOW_NONE
    uint32_t uv_set;  // 0 or 1
    uint32_t wrap[2];
    uint32_t nearest;      // magnify without smoothing
    float transform[2][3]; // u and v, each as a dot product with (u, v, 1)
};

enum show_map_role {
    SHOW_MAP_COLOR,
    SHOW_MAP_METAL_ROUGH, // roughness in green, metal in blue
    SHOW_MAP_NORMAL,      // needs tangents
    SHOW_MAP_OCCLUSION,
    SHOW_MAP_EMISSIVE,
    SHOW_MAPS,
};

enum show_material_flag {
    SHOW_MATERIAL_LINEAR = 1 << 0, // colours are linear light; without it, sRGB shown as written
    SHOW_MATERIAL_LIT = 1 << 1,    // needs LINEAR, and normals in the mesh
    SHOW_MATERIAL_MASK = 1 << 2,
    SHOW_MATERIAL_BLEND = 1 << 3,  // with neither this nor MASK, alpha is ignored
    SHOW_MATERIAL_RELIEF = 1 << 4, // lit from one side, since only its shape can be seen
    SHOW_MATERIAL_FINE = 1 << 5,   // its meshes' triangles are small beside the model
};

struct show_shader {
    struct show_blob name, source; // empty for the built-in one
};

struct show_material {
    uint32_t flags;
    float color[4], emissive[3];
    float metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
    float transmission, clearcoat, clearcoat_roughness, sheen[3];
    float point_size, line_width; // pixels
    struct show_map maps[SHOW_MAPS];
    struct show_shader vertex_shader, fragment_shader;
};

// RGBA bytes, top row first, each level after the one before. Colour maps are sRGB.
// `levels` is 1, or the whole chain of a texture whose sides are powers of two; only those repeat.
struct show_texture {
    uint32_t width, height, levels;
    struct show_blob pixels;
};

struct show_rig {
    struct show_range nodes, channels;
    struct show_blob weights; // floats: every morph weight, as it is where no channel drives it
    float duration;           // seconds; the clip loops
};

struct show_node {
    uint32_t parent; // an earlier node, counted from the rig's first, or SHOW_NONE
    float translation[3], rotation[4], scale[3];
};

struct show_joint {
    uint32_t node; // counted from the rig's first
    float bind[16];
    struct show_bounds bounds; // of the positions that it moves; empty if low > high
};

enum show_path {
    SHOW_PATH_TRANSLATION,
    SHOW_PATH_ROTATION,
    SHOW_PATH_SCALE,
    SHOW_PATH_WEIGHTS,
};

enum show_interpolation {
    SHOW_STEP,
    SHOW_LINEAR,
    SHOW_CUBIC, // a key is in-tangent, value, out-tangent
};

struct show_channel {
    uint32_t path, interpolation;
    uint32_t target;                // a node of the rig, or the first weight
    uint32_t width;                 // floats in a value
    struct show_blob times, values; // floats
};

// Pixels from the top left of the picture as the viewer sees it.
struct show_box {
    uint32_t x, y, width, height;
};

// Text and images, laid out for one size of picture.
struct show_layout {
    uint32_t width, height;
    struct show_box clear; // where the default camera frames the objects
    struct show_range overlays;
};

// Its texture has premultiplied alpha and one level.
struct show_overlay {
    uint32_t texture;
    uint32_t behind; // drawn before the objects
    struct show_box box;
};

#define SHOW_TABLES(X)     \
    X(display, displays)   \
    X(entry, entries)      \
    X(period, periods)     \
    X(scene, scenes)       \
    X(object, objects)     \
    X(draw, draws)         \
    X(mesh, meshes)        \
    X(morph, morphs)       \
    X(material, materials) \
    X(texture, textures)   \
    X(rig, rigs)           \
    X(node, nodes)         \
    X(joint, joints)       \
    X(channel, channels)   \
    X(layout, layouts)     \
    X(overlay, overlays)
