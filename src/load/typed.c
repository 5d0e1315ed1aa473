#include "load/typed.h"

#include <stdlib.h>
#include <string.h>

#include "load/shape.h"

_Static_assert((int)CONFIG_TRIANGLE_FAN == SHOW_TRIANGLE_FAN && (int)CONFIG_LINES == SHOW_LINES,
               "both follow GL's numbers");

// Copies `width` numbers a vertex. A missing z is 0 and a missing alpha 1.
static void set_attribute(struct mesh *mesh, enum show_slot slot, const float *from, size_t stride,
                          size_t width)
{
    size_t components = slot == SHOW_COLOR ? 4 : slot == SHOW_UV ? 2 : 3;
    float *to = memory_allocate(mesh->vertex_count, components * sizeof *to);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        for (size_t j = 0; j < components; j++)
            to[i * components + j] = j < width ? from[i * stride + j] : j == 3 ? 1.0F : 0.0F;
    mesh->attributes[slot] = to;
    mesh->components[slot] = (uint32_t)components;
}

static bool check_layout_colors(const struct config_object *object, struct report *report)
{
    const struct setting_layout *layout = &object->layout;
    const struct setting_numbers *numbers = &object->vertices;
    for (size_t at = layout->offsets[CONFIG_COLOR]; at < numbers->count; at += layout->stride)
        for (size_t i = at; i < at + layout->widths[CONFIG_COLOR]; i++)
            if (numbers->values[i] < 0 || numbers->values[i] > 1)
                return report_add(report, numbers_line(numbers, i),
                                  "vertices: by the layout %g is part of a colour; use 0 to 1",
                                  numbers->values[i]);
    return true;
}

static bool read_vertices(struct mesh *mesh, const struct config_object *object,
                          struct report *report)
{
    static const enum show_slot slots[CONFIG_PARTS] = {
        [CONFIG_POSITION] = SHOW_POSITION,
        [CONFIG_COLOR] = SHOW_COLOR,
        [CONFIG_NORMAL] = SHOW_NORMAL,
        [CONFIG_UV] = SHOW_UV,
    };
    const struct setting_layout *layout = &object->layout;
    const struct setting_numbers *numbers = &object->vertices;
    if (numbers->count % layout->stride != 0)
        return report_add(report, numbers->line,
                          "vertices: has %zu numbers, but each vertex takes %u; add the missing "
                          "ones, or change the layout",
                          numbers->count, layout->stride);
    mesh->vertex_count = (uint32_t)(numbers->count / layout->stride);
    for (int part = 0; part < CONFIG_PARTS; part++)
        if (layout->widths[part])
            set_attribute(mesh, slots[part], numbers->values + layout->offsets[part],
                          layout->stride, layout->widths[part]);
    return true;
}

static bool read_indices(struct mesh *mesh, const struct setting_numbers *numbers,
                         struct report *report)
{
    mesh_set_indices(mesh, memory_allocate(numbers->count, sizeof(uint32_t)), numbers->count);
    for (size_t i = 0; i < numbers->count; i++)
        if ((mesh->indices[i] = (uint32_t)numbers->values[i]) >= mesh->vertex_count)
            return report_add(report, numbers_line(numbers, i),
                              "indices: %u is past the last vertex; the %u vertices are numbered "
                              "0 to %u",
                              mesh->indices[i], mesh->vertex_count, mesh->vertex_count - 1);
    return true;
}

static bool read_vertex_colors(struct mesh *mesh, const struct setting_vertex_colors *colors,
                               struct report *report)
{
    size_t count = colors->numbers.count;
    size_t width = colors->plain && count == 3 * (size_t)mesh->vertex_count ? 3 : 4;
    if (colors->position)
        set_attribute(mesh, SHOW_COLOR, mesh->attributes[SHOW_POSITION], 3, 3);
    else if (count == width * mesh->vertex_count)
        set_attribute(mesh, SHOW_COLOR, colors->numbers.values, width, width);
    else
        return report_add(report, colors->line,
                          "vertex_colors: has %zu %s for %u vertices; give %s for each",
                          colors->plain ? count : count / 4, colors->plain ? "numbers" : "colours",
                          mesh->vertex_count, colors->plain ? "3 or 4" : "one");
    return true;
}

static bool check_range(const struct mesh *mesh, const struct config_object *object,
                        const char *noun, uint32_t count, struct report *report)
{
    uint32_t first = object->first.value;
    if (first >= mesh->index_count)
        return report_add(report, object->first.line,
                          "first: %u is past the end; the %u %s are numbered 0 to %u", first,
                          mesh->index_count, noun, mesh->index_count - 1);
    if (count > mesh->index_count - first)
        return report_add(report, object->count.line,
                          "count: %u goes past the end of the %u %s; use at most %u", count,
                          mesh->index_count, noun, mesh->index_count - first);

    uint32_t each = mesh_corners(mesh->primitive);
    bool list = mesh_is_list(mesh->primitive);
    const unsigned lines[] = {object->count.line, object->first.line, object->indices.line,
                              object->vertices.line, object->primitive.line};
    size_t cause = 0;
    while (cause + 1 < LENGTH(lines) && !lines[cause])
        cause++;
    if (count < each || (list && count % each != 0))
        return report_add(report, lines[cause], "%u %s do not make whole %s; that takes %s %u",
                          count, noun, each == 3 ? "triangles" : "lines",
                          list ? "a multiple of" : "at least", each);
    return true;
}

// Keeps the vertices that are drawn. Corner i belongs to the group `groups[i / 3]`, and groups,
// which come in order, share no vertex. Returns each vertex's group.
static uint32_t *keep_drawn(struct mesh *mesh, const uint32_t *groups)
{
    uint32_t *places = memory_allocate(mesh->vertex_count, sizeof *places); // each plus one
    uint32_t *order = memory_allocate(mesh->index_count, sizeof *order);
    uint32_t *owners = memory_allocate(mesh->index_count, sizeof *owners);
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        uint32_t vertex = mesh->indices[i];
        uint32_t group = groups ? groups[i / 3] : 0;
        if (!places[vertex] || owners[places[vertex] - 1] != group) {
            order[count] = vertex;
            owners[count] = group;
            places[vertex] = ++count;
        }
        mesh->indices[i] = places[vertex] - 1;
    }
    struct mesh kept;
    mesh_gather(&kept, mesh, order, count);
    mesh_set_indices(&kept, mesh->indices, mesh->index_count);
    mesh->indices = NULL;
    mesh_finish(mesh);
    *mesh = kept;
    free(places);
    free(order);
    return owners;
}

// The colours are shared among all `total` triangles, so a range leaves each face as it was.
static void paint_faces(struct mesh *mesh, const struct setting_colors *colors, uint32_t skipped,
                        uint32_t total)
{
    mesh_make_list(mesh);
    uint32_t *groups = memory_allocate(mesh->index_count / 3, sizeof *groups);
    for (uint32_t i = 0; i < mesh->index_count / 3; i++)
        groups[i] = (uint32_t)((uint64_t)(skipped + i) * colors->count / total);
    uint32_t *owners = keep_drawn(mesh, groups);

    float(*painted)[4] = memory_allocate(mesh->vertex_count, sizeof *painted);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        memcpy(painted[i], colors->values[owners[i]], sizeof *painted);
    mesh->attributes[SHOW_COLOR] = *painted;
    mesh->components[SHOW_COLOR] = 4;
    free(owners);
    free(groups);
}

static bool select_range(struct mesh *mesh, const struct config_object *object,
                         struct report *report)
{
    const char *noun = mesh->indices ? "indices" : "vertices";
    mesh_make_indexed(mesh);
    uint32_t first = object->first.value;
    uint32_t count = object->count.line ? object->count.value : mesh->index_count - first;
    uint32_t total = mesh_count_primitives(mesh->primitive, mesh->index_count);
    const struct setting_colors *colors = &object->face_colors;
    if (!check_range(mesh, object, noun, count, report))
        return false;
    if (colors->count > total)
        return report_add(report, colors->line,
                          "face_colors: has %zu colours for %u triangles; give at most one each",
                          colors->count, total);

    mesh_set_indices(mesh, memory_copy(mesh->indices + first, count, sizeof(uint32_t)), count);
    if (colors->count)
        paint_faces(mesh, colors, mesh->primitive == SHOW_TRIANGLES ? first / 3 : first, total);
    else
        free(keep_drawn(mesh, NULL));
    return true;
}

bool typed_make_mesh(struct mesh *mesh, const struct config_object *object, struct report *report)
{
    *mesh = (struct mesh){0};
    if (!object->vertices.line)
        shape_make(mesh, object->shape.value);
    else if (!read_vertices(mesh, object, report))
        return false;
    mesh->primitive = object->primitive.value;
    if (mesh->primitive == SHOW_POINTS)
        mesh_set_indices(mesh, NULL, 0);

    bool good = check_layout_colors(object, report);
    if (object->vertex_colors.line)
        good &= read_vertex_colors(mesh, &object->vertex_colors, report);
    if (object->indices.line)
        good &= read_indices(mesh, &object->indices, report);
    return good && select_range(mesh, object, report);
}
