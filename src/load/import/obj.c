// Wavefront OBJ: polygons, lines and points, with the common extension for vertex colours.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "load/import/builder.h"
#include "load/import/import.h"
#include "load/import/mtl.h"
#include "load/import/scanner.h"

struct obj {
    struct error *error;
    struct scanner scanner;
    struct builder *builder;
    struct mtl *mtl;
    uint32_t material;
    ARRAY(float[3]) colors; // empty, or ends at the last position that has one
    ARRAY(float[3]) normals;
    ARRAY(float[2]) uvs;
    ARRAY(struct corner) corners;
    float brightest;
};

static bool read_position(struct obj *obj)
{
    double values[7];
    int count = scanner_numbers(&obj->scanner, values, LENGTH(values));
    if (count < 3)
        return scanner_fail(&obj->scanner, "a coordinate", obj->error);
    while (count >= 6 && obj->colors.count <= builder_position_count(obj->builder)) {
        bool own = obj->colors.count == builder_position_count(obj->builder);
        float *color = *array_add(&obj->colors);
        for (int k = 0; k < 3; k++) {
            color[k] = own ? (float)values[3 + k] : 1;
            obj->brightest = fmaxf(obj->brightest, color[k]);
        }
    }
    return builder_add_position(obj->builder, values, obj->error);
}

static bool read_normal(struct obj *obj)
{
    // Windows programs write "-1.#IND" for the normal of a face with no area.
    double values[3] = {0};
    if (scanner_numbers(&obj->scanner, values, 3) < 3 && *obj->scanner.at != '#')
        return scanner_fail(&obj->scanner, "a normal's number", obj->error);
    float *normal = *array_add(&obj->normals);
    for (int k = 0; k < 3 && *obj->scanner.at != '#'; k++)
        normal[k] = (float)values[k];
    return asset_check_size(obj->normals.count, 0, obj->error);
}

static bool read_uv(struct obj *obj)
{
    double values[3] = {0};
    if (scanner_numbers(&obj->scanner, values, 3) < 1)
        return scanner_fail(&obj->scanner, "a texture coordinate", obj->error);
    float *uv = *array_add(&obj->uvs);
    uv[0] = (float)values[0];
    uv[1] = (float)(1 - values[1]);
    return asset_check_size(obj->uvs.count, 0, obj->error);
}

// Reads a reference from 1 up, or from -1 back, and gives it counted from 0. It gives SHOW_NONE
// where the field is empty.
static bool read_reference(struct obj *obj, const char **text, const char *what, size_t count,
                           uint32_t *index)
{
    const char *start = *text, *digits = start + (*start == '-' || *start == '+'), *at = digits;
    uint64_t number = 0;
    for (; *at >= '0' && *at <= '9' && number <= UINT32_MAX; at++)
        number = 10 * number + (uint64_t)(*at - '0');
    *index = SHOW_NONE;
    if (at == digits)
        return true;
    if (number == 0 || number > count)
        return error_set(obj->error, "refers to %s %.*s, but there are %zu above this line", what,
                         (int)(at - start), start, count);
    *index = (uint32_t)(*start == '-' ? count - number : number - 1);
    *text = at;
    return true;
}

static struct corner make_corner(const struct obj *obj, uint32_t position, uint32_t uv,
                                 uint32_t normal)
{
    return (struct corner){
        .position = position,
        .color = position < obj->colors.count ? obj->colors.items[position] : NULL,
        .uv = uv < obj->uvs.count ? obj->uvs.items[uv] : NULL,
        .normal = normal < obj->normals.count ? obj->normals.items[normal] : NULL,
    };
}

static bool read_corner(struct obj *obj)
{
    static const char *const names[] = {"vertex", "texture coordinate", "normal"};
    const size_t counts[] = {builder_position_count(obj->builder), obj->uvs.count,
                             obj->normals.count};
    uint32_t indices[] = {SHOW_NONE, SHOW_NONE, SHOW_NONE};
    const char *at = obj->scanner.at;
    for (int field = 0; field < 3 && (field == 0 || *at == '/'); field++) {
        at += field > 0;
        // Some exporters number normals or texture coordinates that they never write.
        bool absent = field > 0 && counts[field] == 0;
        if (absent)
            at += *at == '-';
        while (absent && *at >= '0' && *at <= '9')
            at++;
        if (!read_reference(obj, &at, names[field], counts[field], &indices[field]))
            return false;
    }
    if (indices[0] == SHOW_NONE || ((unsigned char)*at > ' ' && *at != '\\' && *at != '#'))
        return scanner_fail(&obj->scanner, "a corner such as 7 or 7/2/5", obj->error);
    obj->scanner.at = at;
    *array_add(&obj->corners) = make_corner(obj, indices[0], indices[1], indices[2]);
    return asset_check_size(obj->corners.count, 0, obj->error);
}

// At the very end of a file, a face that lacks corners, or whose last corner lacks fields.
static bool is_cut_short(const struct obj *obj)
{
    size_t count = obj->corners.count;
    if (obj->scanner.at < obj->scanner.end)
        return false;
    if (count < 3)
        return true;
    const struct corner *first = obj->corners.items, *last = first + count - 1;
    return (first->uv && !last->uv) || (first->normal && !last->normal);
}

static bool read_element(struct obj *obj, enum show_primitive kind)
{
    obj->corners.count = 0;
    while (scanner_has_more(&obj->scanner))
        if (!read_corner(obj))
            return false;
    if (kind == SHOW_TRIANGLES && is_cut_short(obj))
        return scanner_fail(&obj->scanner, "the rest of a face", obj->error);
    return builder_add(obj->builder, kind, obj->material, obj->corners.items, obj->corners.count,
                       obj->error);
}

static bool read_statement(struct obj *obj)
{
    struct word key = scanner_word(&obj->scanner);
    if (word_is(key, "f") || word_is(key, "fo"))
        return read_element(obj, SHOW_TRIANGLES);
    if (word_is(key, "v"))
        return read_position(obj);
    if (word_is(key, "vt"))
        return read_uv(obj);
    if (word_is(key, "vn"))
        return read_normal(obj);
    if (word_is(key, "l") || word_is(key, "p"))
        return read_element(obj, word_is(key, "l") ? SHOW_LINES : SHOW_POINTS);
    if (word_is(key, "surf") || word_is(key, "curv"))
        return error_set(obj->error, "has free-form curves or surfaces, which cannot be shown; "
                                     "export it as a polygon mesh");
    if (!word_is(key, "usemtl") && !word_is(key, "mtllib"))
        return true;
    char *name = scanner_rest(&obj->scanner);
    bool read = word_is(key, "usemtl") ? mtl_find(obj->mtl, name, &obj->material)
                                       : mtl_read_libraries(obj->mtl, name);
    free(name);
    return read;
}

// Older releases of MeshLab put no line end after their last words.
static bool ends_whole(const struct source *file)
{
    static const char mark[] = "# End of File";
    const char *end = file->data + file->size;
    return (unsigned char)end[-1] < ' ' ||
           (file->size >= strlen(mark) && strcmp(end - strlen(mark), mark) == 0);
}

// A file of vertices alone is a point cloud, unless it shows signs of having lost its faces.
static bool add_cloud(struct obj *obj, const struct source *file)
{
    uint32_t count = builder_position_count(obj->builder);
    if (count > 0 && (obj->uvs.count > 0 || !ends_whole(file)))
        return error_set(obj->error, "is cut off before its faces; copy or export it again");
    for (uint32_t i = 0; i < count; i++) {
        struct corner corner =
            make_corner(obj, i, SHOW_NONE, obj->normals.count == count ? i : SHOW_NONE);
        if (!builder_add(obj->builder, SHOW_POINTS, obj->material, &corner, 1, obj->error))
            return false;
    }
    return true;
}

static void scale_colors(struct asset *asset, float factor)
{
    for (size_t i = 0; i < asset->parts.count; i++) {
        struct mesh *mesh = &asset->parts.items[i].mesh;
        for (size_t k = 0; k < (size_t)mesh->vertex_count * mesh->components[SHOW_COLOR]; k++)
            mesh->attributes[SHOW_COLOR][k] *= factor;
    }
}

bool obj_read(struct import *import)
{
    struct obj obj = {
        .error = import->error,
        .scanner = scanner_start(&import->file),
        .builder = builder_create(),
        .mtl = mtl_create(import),
        .material = asset_add_material(import->asset),
    };
    obj.scanner.joins_lines = true;
    bool read;
    do
        read = read_statement(&obj);
    while (read && scanner_next_line(&obj.scanner));
    import->line = read ? 0 : obj.scanner.line;

    read = read && (!builder_is_empty(obj.builder) || add_cloud(&obj, &import->file)) &&
           builder_deliver(obj.builder, import->asset, import->error);
    if (read)
        mtl_warn_of_unknown(obj.mtl);
    if (obj.brightest > 2)
        scale_colors(import->asset, 1.0F / 255);
    builder_destroy(obj.builder);
    mtl_destroy(obj.mtl);
    free(obj.colors.items);
    free(obj.normals.items);
    free(obj.uvs.items);
    free(obj.corners.items);
    return read;
}
