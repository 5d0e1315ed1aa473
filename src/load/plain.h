// Shapes and typed-in meshes with no lighting or texture, whose colours show exactly as written.
#pragma once

#include "config/config.h"
#include "load/mesh.h"

struct plain {
    struct show_range meshes;
    enum show_sides sides;
    bool translucent; // some vertex has alpha below 1
    float center[3];
};

bool plain_has_shader(const struct config_object *object);

// Adds the mesh that typed_make_mesh made for the object, and changes it on the way. `copied` says
// that it may be used in a grid.
struct plain plain_add_mesh(struct show_writer *writer, struct mesh *mesh,
                            const struct config_object *object, bool copied);

// Adds the object's material and draws. `shaders` holds the vertex and the fragment shader.
struct show_range plain_add_draws(struct show_writer *writer, const struct plain *plain,
                                  const struct config_object *object,
                                  const struct show_shader shaders[2]);
