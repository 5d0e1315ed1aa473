// PLY: faces, strips, edges and point clouds, with colours and MeshLab's way of naming textures.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "load/import/builder.h"
#include "load/import/import.h"
#include "load/import/ply_file.h"

#define FIRST_HARMONIC 0.2820948F // 1 / (2 sqrt(pi))

struct ply {
    struct error *error;
    struct ply_file file;
    struct builder *builder;
    ARRAY(float) normals, colors, uvs; // of the vertices; each may be empty
    bool colors_vary;
    ARRAY(struct corner) corners;
    ARRAY(float) corner_uvs;
};

typedef bool row_reader(struct ply *ply, const struct ply_element *element);

static void get_color(const struct ply *ply, const struct ply_element *element, float color[3])
{
    for (int k = 0; k < 3; k++) {
        float value = (float)ply->file.values[PLY_RED + k];
        color[k] = element->splats ? fminf(fmaxf(0.5F + FIRST_HARMONIC * value, 0), 1)
                                   : value / element->color_unit;
    }
}

static bool add_vertex(struct ply *ply, const struct ply_element *element)
{
    const double *values = ply->file.values;
    if (!element->has[PLY_X] || !element->has[PLY_Y])
        return error_set(ply->error, "its vertices have no x and y");
    for (int k = 0; k < 3 && element->has[PLY_NX]; k++)
        *array_add(&ply->normals) = (float)values[PLY_NX + k];
    if (element->has[PLY_RED]) {
        float *color = array_extend(&ply->colors, 3);
        get_color(ply, element, color);
        for (int k = 0; k < 3; k++)
            ply->colors_vary |= color[k] != ply->colors.items[k];
    }
    if (element->has[PLY_U]) {
        *array_add(&ply->uvs) = (float)values[PLY_U];
        *array_add(&ply->uvs) = (float)(1 - values[PLY_V]);
    }
    return builder_add_position(ply->builder, &values[PLY_X], ply->error);
}

// Floats are usually 0 to 1, and 16 bits 0 to 65535, but some programs keep to 255 in either.
static void scale_colors(struct ply *ply, const struct ply_element *element)
{
    float brightest = 0;
    for (size_t i = 0; i < ply->colors.count; i++)
        brightest = ply->colors.items[i] > brightest ? ply->colors.items[i] : brightest;
    float unit = element->color_unit;
    float white = brightest > 2 ? 255 : unit > 255 && brightest <= 255 / unit ? 255 / unit : 1;
    for (size_t i = 0; i < ply->colors.count; i++)
        ply->colors.items[i] /= white;
}

static bool make_corner(const struct ply *ply, double number, struct corner *corner)
{
    uint32_t count = builder_position_count(ply->builder);
    if (!(number >= 0 && number < count))
        return error_set(ply->error, "refers to vertex %.0f, but there are %u, counted from 0",
                         number, count);
    size_t vertex = (size_t)number;
    *corner = (struct corner){
        .position = (uint32_t)vertex,
        .normal = ply->normals.items ? ply->normals.items + 3 * vertex : NULL,
        .color = ply->colors.items ? ply->colors.items + 3 * vertex : NULL,
        .uv = ply->uvs.items ? ply->uvs.items + 2 * vertex : NULL,
    };
    return true;
}

static bool add_face(struct ply *ply, const struct ply_element *element)
{
    const struct ply_file *file = &ply->file;
    if (!element->has[PLY_CORNERS])
        return error_set(ply->error, "its faces have no list of vertex_indices");
    size_t count = file->corners.count;
    ply->corners.count = ply->corner_uvs.count = 0;
    struct corner *corners = array_extend(&ply->corners, count);
    float *uvs =
        file->corner_uvs.count == 2 * count ? array_extend(&ply->corner_uvs, 2 * count) : 0;

    // Where both have colours, one of the two is usually a filler.
    float color[3];
    bool colored = element->has[PLY_RED] && !ply->colors_vary;
    if (colored)
        get_color(ply, element, color);
    for (size_t i = 0; i < count; i++) {
        if (!make_corner(ply, file->corners.items[i], &corners[i]))
            return false;
        if (colored)
            corners[i].color = color;
        if (uvs) {
            uvs[2 * i] = (float)file->corner_uvs.items[2 * i];
            uvs[2 * i + 1] = (float)(1 - file->corner_uvs.items[2 * i + 1]);
            corners[i].uv = &uvs[2 * i];
        }
    }
    double texture = element->has[PLY_TEXTURE] ? file->values[PLY_TEXTURE] : 0;
    uint32_t material =
        texture > 0 && texture < (double)file->textures.count ? (uint32_t)texture : 0;
    return builder_add(ply->builder, SHOW_TRIANGLES, material, corners, count, ply->error);
}

// -1 starts a new strip.
static bool add_strips(struct ply *ply, const struct ply_element *element)
{
    (void)element;
    const double *numbers = ply->file.corners.items;
    for (size_t i = 0, length = 0; i < ply->file.corners.count; i++) {
        length = numbers[i] == -1 ? 0 : length + 1;
        struct corner corners[3];
        if (length >= 3 && !(make_corner(ply, numbers[i - 2], &corners[length % 2 == 0]) &&
                             make_corner(ply, numbers[i - 1], &corners[length % 2]) &&
                             make_corner(ply, numbers[i], &corners[2]) &&
                             builder_add(ply->builder, SHOW_TRIANGLES, 0, corners, 3, ply->error)))
            return false;
    }
    return true;
}

static bool add_edge(struct ply *ply, const struct ply_element *element)
{
    struct corner ends[2];
    float color[3];
    if (!make_corner(ply, ply->file.values[PLY_FROM], &ends[0]) ||
        !make_corner(ply, ply->file.values[PLY_TO], &ends[1]))
        return false;
    if (element->has[PLY_RED]) {
        get_color(ply, element, color);
        ends[0].color = ends[1].color = color;
    }
    return builder_add(ply->builder, SHOW_LINES, 0, ends, 2, ply->error);
}

// `add` is NULL to pass over the element.
static bool read_rows(struct ply *ply, const struct ply_element *element, row_reader *add)
{
    for (uint32_t row = 0; row < element->count && element->properties.count > 0; row++)
        if (!ply_file_read_row(&ply->file, element, ply->error) || (add && !add(ply, element)))
            return error_prefix(ply->error, "%.*s %u of %u: ", WORD_FORMAT(element->name), row + 1,
                                element->count);
    return true;
}

static row_reader *find_reader(const struct ply_element *element)
{
    if (word_is(element->name, "face"))
        return add_face;
    if (word_is(element->name, "tristrips"))
        return add_strips;
    return word_is(element->name, "edge") && element->has[PLY_FROM] ? add_edge : NULL;
}

// Elements come in any order, so the vertices are found first and the rest is read after.
static bool read_elements(struct ply *ply)
{
    const struct ply_element *elements = ply->file.elements.items;
    size_t count = ply->file.elements.count, vertices = 0;
    struct scanner start = ply->file.scanner;
    for (; vertices < count && !word_is(elements[vertices].name, "vertex"); vertices++)
        if (!read_rows(ply, &elements[vertices], NULL))
            return false;
    if (vertices == count)
        return true;
    memset(ply->file.values, 0, sizeof ply->file.values);
    if (!read_rows(ply, &elements[vertices], add_vertex))
        return false;
    scale_colors(ply, &elements[vertices]);

    struct scanner after = ply->file.scanner;
    ply->file.scanner = start;
    for (size_t i = 0; i < count; i++) {
        if (i == vertices)
            ply->file.scanner = after;
        else if (!read_rows(ply, &elements[i], find_reader(&elements[i])))
            return false;
    }
    return true;
}

static bool add_cloud(struct ply *ply)
{
    struct corner corner;
    for (uint32_t i = 0; i < builder_position_count(ply->builder); i++)
        if (!make_corner(ply, i, &corner) ||
            !builder_add(ply->builder, SHOW_POINTS, 0, &corner, 1, ply->error))
            return false;
    return true;
}

static void add_materials(struct import *import, const struct ply_file *file)
{
    struct asset *asset = import->asset;
    for (size_t i = 0; i == 0 || i < file->textures.count; i++) {
        uint32_t material = asset_add_material(asset);
        asset->materials.items[material].colors_are_spare = true;
        if (i < file->textures.count && *file->textures.items[i])
            asset->materials.items[material].show.maps[SHOW_MAP_COLOR].texture =
                asset_add_image_file(asset, import->file.path, file->textures.items[i]);
    }
}

bool ply_read(struct import *import)
{
    struct ply ply = {.error = import->error, .builder = builder_create()};
    bool has_header = ply_file_init(&ply.file, &import->file, import->error);
    bool read = has_header && read_elements(&ply);
    if (!read && !(has_header && ply.file.binary))
        import->line = ply.file.scanner.line;
    add_materials(import, &ply.file);
    read = read && (!builder_is_empty(ply.builder) || add_cloud(&ply)) &&
           builder_deliver(ply.builder, import->asset, import->error);
    for (size_t i = 0; read && i < ply.file.elements.count; i++)
        if (ply.file.elements.items[i].splats)
            log_warning("%s: its Gaussian splats are shown as plain points; export a mesh for a "
                        "closed surface",
                        import->file.path);

    ply_file_finish(&ply.file);
    builder_destroy(ply.builder);
    free(ply.normals.items);
    free(ply.colors.items);
    free(ply.uvs.items);
    free(ply.corners.items);
    free(ply.corner_uvs.items);
    return read;
}
