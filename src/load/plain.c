#include "load/plain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "load/outline.h"

bool plain_has_shader(const struct config_object *object)
{
    return object->vertex_shader.value || object->fragment_shader.value;
}

// Bytes serve wherever they lose nothing.
static enum show_type inspect_colors(const struct mesh *mesh, bool *translucent)
{
    const float *colors = mesh->attributes[SHOW_COLOR];
    bool bytes = true;
    for (size_t i = 0; colors && i < 4 * (size_t)mesh->vertex_count; i++) {
        bytes &= colors[i] >= 0 && colors[i] <= 1 && rintf(colors[i] * 255) / 255 == colors[i];
        *translucent |= i % 4 == 3 && colors[i] < 1;
    }
    return bytes ? SHOW_UNORM8 : SHOW_FLOAT;
}

static enum show_sides find_sides(struct mesh *mesh, const struct config_object *object)
{
    // A custom shader can move vertices, make holes, or ask which way a face is wound.
    if (plain_has_shader(object))
        return SHOW_SIDES_BOTH;
    // The proof does not reach a ring, but this one is known not to pass through itself.
    bool torus = object->shape.value == CONFIG_TORUS && mesh->primitive == SHOW_TRIANGLES &&
                 object->primitive.value == CONFIG_TRIANGLES && !object->indices.line &&
                 !object->first.value && !object->count.line;
    return torus ? SHOW_SIDES_CLOSED : mesh_prove_sides(mesh);
}

struct plain plain_add_mesh(struct show_writer *writer, struct mesh *mesh,
                            const struct config_object *object, bool copied)
{
    if (!plain_has_shader(object)) {
        mesh_drop(mesh, SHOW_NORMAL);
        mesh_drop(mesh, SHOW_UV);
    }
    if (object->wireframe.value)
        mesh_make_wireframe(mesh);
    if (copied)
        mesh_make_list(mesh);

    struct plain plain = {.sides = find_sides(mesh, object)};
    struct box box = box_around(mesh->attributes[SHOW_POSITION], mesh->vertex_count);
    box_center(&box, plain.center);
    if (object->draw.value == CONFIG_DRAW_ARRAYS ||
        (object->vertices.line && !object->indices.line))
        mesh_make_arrays(mesh);
    const enum show_type types[SHOW_SLOTS] = {[SHOW_COLOR] =
                                                  inspect_colors(mesh, &plain.translucent)};
    plain.meshes = mesh_write(mesh, types, writer);
    return plain;
}

struct show_range plain_add_draws(struct show_writer *writer, const struct plain *plain,
                                  const struct config_object *object,
                                  const struct show_shader shaders[2])
{
    struct show_material material = {
        .flags = plain->translucent || object->color.value[3] < 1 ? SHOW_MATERIAL_BLEND : 0,
        .roughness = 1,
        .point_size = object->point_size.line ? object->point_size.value : 1,
        .line_width = object->line_width.line ? object->line_width.value : 1,
        .vertex_shader = shaders[0],
        .fragment_shader = shaders[1],
    };
    memcpy(material.color, object->color.value, sizeof material.color);
    for (int role = 0; role < SHOW_MAPS; role++)
        material.maps[role].texture = SHOW_NONE;

    struct show_draw draw = {
        .material = show_add_material(writer, &material),
        .sides = plain->sides,
        .node = SHOW_NONE,
        .matrix = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
    };
    memcpy(draw.center, plain->center, sizeof draw.center);
    struct show_range draws = {show_next_draw(writer), plain->meshes.count};
    for (uint32_t i = 0; i < draws.count; i++) {
        draw.mesh = plain->meshes.first + i;
        show_add_draw(writer, &draw);
    }
    return draws;
}
