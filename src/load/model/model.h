// From a model file, or a mesh that wants lighting or a texture, to the draws of a show.
#pragma once

#include "base/memory.h"
#include "load/load.h"
#include "load/mesh.h"

// What an [object] section says of how a model looks.
struct model_look {
    const float *color;    // sRGB with alpha, or NULL; multiplies the model's own colours
    const char *texture;   // a file that replaces the base colour map, or NULL
    const char *animation; // a clip's name, "off", or NULL for the first
    bool lighting, wireframe;
    bool arrays;   // no index buffers
    bool close_up; // a camera is placed by hand, so the model may be far larger than the picture
    float point_size, line_width; // 0 where the config gives none
    struct show_shader vertex_shader, fragment_shader;
    uint32_t memory_share; // the models of this scene, which share its GPU memory
};

typedef ARRAY(float) point_list;

// Points are in the model's own space, before centring. Their arrays are the caller's to free.
struct model_result {
    struct show_range draws;
    uint32_t rig;
    point_list rest;   // xyz of every vertex at rest
    point_list moving; // xyz of outermost vertices over the clip, for framing
};

// `name` and the look's texture are relative to the source `from`. Warnings are logged.
bool model_add_file(struct load *load, const char *from, const char *name,
                    const struct model_look *look, struct model_result *result,
                    struct error *error);

// Takes over a shape or typed-in mesh, whose colours are sRGB, and makes the normals it lacks.
bool model_add_mesh(struct load *load, const char *from, struct mesh *mesh,
                    const struct model_look *look, struct model_result *result,
                    struct error *error);
