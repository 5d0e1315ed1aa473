// The inside of a stage: a set is one scene, made ready to draw.
#pragma once

#include "play/pose.h"
#include "render/geometry.h"
#include "render/program.h"
#include "render/texture.h"

// One draw of one object.
struct item {
    const struct placement *placement;
    const struct show_draw *draw;
    const struct show_material *material;
    uint32_t features;
    struct program *program;
    struct grid grid;
    struct geometry *geometry; // the stage's, or `batch`
    struct geometry batch;
    GLuint cells; // 0 where a block is one copy
    float depth;  // along the view, while blended items are sorted
};

struct set {
    uint32_t scene;
    struct pose *pose;
    bool needs_depth;
    struct item *items;
    uint32_t item_count;
    struct item **blended; // far to near, as last drawn
    uint32_t blended_count;
    uint32_t *textures; // every use of one, in the show's numbers
    uint32_t texture_count;
    // How far preparation has got.
    uint32_t items_ready, textures_ready, items_proved;
    bool ready;
};

struct stage {
    struct gpu *gpu;
    struct show *show;
    struct geometry *geometries; // one a mesh
    struct texture *textures;
    struct set **sets; // one a scene; NULL where it is not on the GPU
    struct program *custom_programs;
};

// Claims the scene's meshes and textures in the stage, and uploads nothing.
struct set *set_create(struct stage *stage, uint32_t scene);
void set_destroy(struct set *set, struct stage *stage);

// Uploads and compiles a little more.
enum stage_progress set_upload(struct set *set, struct stage *stage, struct error *error);

// The scene, ready to draw however long that takes. Only users' shaders get a trial draw.
struct set *stage_require(struct stage *stage, uint32_t scene, struct error *error);
