#include "load/cost.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "load/mesh.h"

struct cost {
    uint64_t primitives[3]; // points, lines, triangles
    uint64_t draws, bytes;
    bool copies;
    uint32_t mark;               // the scene's number, from 1
    uint32_t *meshes, *textures; // the mark of the last scene that counted each
};

static void cost_add_texture(struct cost *cost, const struct show *show, uint32_t texture)
{
    if (texture == SHOW_NONE || cost->textures[texture] == cost->mark)
        return;
    cost->textures[texture] = cost->mark;
    cost->bytes += show->textures[texture].pixels.size;
}

static void cost_add_draw(struct cost *cost, const struct show *show, const struct show_draw *draw,
                          uint64_t copies)
{
    const struct show_mesh *mesh = &show->meshes[draw->mesh];
    uint32_t corners = mesh->index_count ? mesh->index_count : mesh->vertex_count;
    cost->primitives[mesh_corners(mesh->primitive) - 1] +=
        copies * mesh_count_primitives(mesh->primitive, corners);
    cost->draws++;
    cost->copies |= copies > 1;
    if (cost->meshes[draw->mesh] != cost->mark)
        cost->bytes += (uint64_t)mesh->vertices.size + mesh->indices.size;
    cost->meshes[draw->mesh] = cost->mark;
    for (int role = 0; role < SHOW_MAPS; role++)
        cost_add_texture(cost, show, show->materials[draw->material].maps[role].texture);
}

static void cost_add_scene(struct cost *cost, const struct show *show,
                           const struct show_scene *scene)
{
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        const struct show_object *object = &show->objects[scene->objects.first + i];
        for (uint32_t j = 0; j < object->draws.count; j++)
            cost_add_draw(cost, show, &show->draws[object->draws.first + j],
                          show_object_copies(object));
    }
    if (scene->layouts.count == 0)
        return;
    struct show_range overlays = show->layouts[scene->layouts.first].overlays;
    cost->draws += overlays.count;
    for (uint32_t i = 0; i < overlays.count; i++)
        cost_add_texture(cost, show, show->overlays[overlays.first + i].texture);
}

static void print_count(FILE *stream, uint64_t count, const char *noun)
{
    fprintf(stream, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_scene(FILE *stream, const char *name, const struct cost *cost)
{
    fprintf(stream, "scene %u%s", cost->mark, *name ? " (" : "");
    for (const char *at = name; *at; at++)
        fputc((unsigned char)*at < ' ' || *at == 0x7f ? '?' : *at, stream);
    fputs(*name ? "): " : ": ", stream);
    static const char *const nouns[] = {"point", "line", "triangle"};
    for (int kind = 2; kind >= 0; kind--)
        if (kind == 2 || cost->primitives[kind] > 0) {
            print_count(stream, cost->primitives[kind], nouns[kind]);
            fputs(", ", stream);
        }
    print_count(stream, cost->draws, "draw call");
    bool large = cost->bytes >= 1 << 20;
    fprintf(stream, ", %.1f %s of GPU memory%s\n",
            (double)cost->bytes / (large ? 1 << 20 : 1 << 10), large ? "MiB" : "KiB",
            cost->copies ? " (more of both without instancing)" : "");
}

void cost_print(const struct show *show, FILE *stream)
{
    uint32_t *meshes = memory_allocate(show->mesh_count, sizeof *meshes);
    uint32_t *textures = memory_allocate(show->texture_count, sizeof *textures);
    for (uint32_t i = 0; i < show->scene_count; i++) {
        struct cost cost = {.mark = i + 1, .meshes = meshes, .textures = textures};
        cost_add_scene(&cost, show, &show->scenes[i]);
        print_scene(stream, show_text(show, show->scenes[i].name), &cost);
    }
    free(meshes);
    free(textures);
}
