#include "load/import/ply_file.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "load/import/asset.h"

enum {
    PLY_HEADER_LINE_LIMIT = 10000
};

static const struct ply_type {
    const char *name, *other_name;
    unsigned size;
    bool is_signed, is_real;
} types[] = {
    {"char", "int8", 1, true, false},    {"uchar", "uint8", 1, false, false},
    {"short", "int16", 2, true, false},  {"ushort", "uint16", 2, false, false},
    {"int", "int32", 4, true, false},    {"uint", "uint32", 4, false, false},
    {"long", "int64", 8, true, false},   {"ulong", "uint64", 8, false, false},
    {"float", "float32", 4, true, true}, {"double", "float64", 8, true, true},
};

static const char *const role_names[PLY_OTHER][4] = {
    [PLY_X] = {"x"},
    [PLY_Y] = {"y"},
    [PLY_Z] = {"z"},
    [PLY_NX] = {"nx", "normal_x"},
    [PLY_NY] = {"ny", "normal_y"},
    [PLY_NZ] = {"nz", "normal_z"},
    [PLY_RED] = {"red", "r", "diffuse_red", "f_dc_0"},
    [PLY_GREEN] = {"green", "g", "diffuse_green", "f_dc_1"},
    [PLY_BLUE] = {"blue", "b", "diffuse_blue", "f_dc_2"},
    [PLY_U] = {"s", "u", "texture_u", "texture_s"},
    [PLY_V] = {"t", "v", "texture_v", "texture_t"},
    [PLY_FROM] = {"vertex1"},
    [PLY_TO] = {"vertex2"},
    [PLY_TEXTURE] = {"texnumber"},
    [PLY_CORNERS] = {"vertex_indices", "vertex_index"},
    [PLY_CORNER_UVS] = {"texcoord"},
};

static const struct ply_type *read_type(struct scanner *scanner, struct error *error)
{
    struct scanner before = *scanner;
    struct word word = scanner_word(scanner);
    for (size_t i = 0; i < LENGTH(types); i++)
        if (word_is(word, types[i].name) || word_is(word, types[i].other_name))
            return &types[i];
    scanner_fail(&before, "a type such as float or uchar", error);
    return NULL;
}

static enum ply_role find_role(struct word name, bool list)
{
    for (enum ply_role role = 0; role < PLY_OTHER; role++)
        for (size_t i = 0; i < LENGTH(role_names[0]) && role_names[role][i]; i++)
            if (list == (role >= PLY_CORNERS) && word_is(name, role_names[role][i]))
                return role;
    return PLY_OTHER;
}

static bool read_property(struct scanner *scanner, struct ply_element *element, struct error *error)
{
    struct ply_property property = {0};
    struct scanner ahead = *scanner;
    bool list = word_is(scanner_word(&ahead), "list");
    if (list) {
        *scanner = ahead;
        property.count_type = read_type(scanner, error);
        if (!property.count_type)
            return false;
    }
    property.type = read_type(scanner, error);
    if (!property.type)
        return false;
    struct word name = scanner_word(scanner);
    property.role = find_role(name, list);
    if (property.role == PLY_RED) {
        element->color_unit = property.type->is_real     ? 1.0F
                              : property.type->size == 2 ? 65535.0F
                                                         : 255.0F;
        element->splats = word_is(name, "f_dc_0");
    }
    element->has[property.role] = true;
    *array_add(&element->properties) = property;
    return true;
}

static bool read_element(struct ply_file *file, struct error *error)
{
    struct ply_element *element = array_add(&file->elements);
    element->name = scanner_word(&file->scanner);
    double count;
    if (!scanner_number(&file->scanner, &count) || !(count >= 0))
        return scanner_fail(&file->scanner, "a count", error);
    element->count = count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
    bool faces = word_is(element->name, "face");
    return asset_check_size(faces ? 0 : element->count, faces ? element->count : 0, error);
}

static bool read_format(struct ply_file *file, struct error *error)
{
    struct scanner before = file->scanner;
    struct word format = scanner_word(&file->scanner);
    file->big_endian = word_is(format, "binary_big_endian");
    file->binary = file->big_endian || word_is(format, "binary_little_endian");
    return file->binary || word_is(format, "ascii") ||
           scanner_fail(&before, "ascii, binary_little_endian or binary_big_endian", error);
}

bool ply_file_init(struct ply_file *file, const struct source *source, struct error *error)
{
    *file = (struct ply_file){.scanner = scanner_start(source)};
    struct scanner *scanner = &file->scanner;
    if (!word_is(scanner_word(scanner), "ply"))
        return error_set(error, "does not start with \"ply\", so it is not a PLY file");
    bool read = true, lone_returns = scanner->at[0] == '\r' && scanner->at[1] != '\n';
    while (read && scanner_next_line(scanner)) {
        struct word key = scanner_word(scanner);
        if (word_is(key, "end_header")) {
            // After a lone CR, a byte that looks like LF is already data.
            if (lone_returns && *scanner->at == '\r')
                scanner->at++;
            else
                scanner_next_line(scanner);
            return true;
        }
        if (scanner->line > PLY_HEADER_LINE_LIMIT)
            read = error_set(error, "its header is longer than the limit of %d lines",
                             PLY_HEADER_LINE_LIMIT);
        else if (word_is(key, "format"))
            read = read_format(file, error);
        else if (word_is(key, "element"))
            read = read_element(file, error);
        else if (word_is(key, "property") && file->elements.count > 0)
            read = read_property(scanner, &file->elements.items[file->elements.count - 1], error);
        else if (word_is(key, "comment") && word_is(scanner_word(scanner), "texturefile"))
            *array_add(&file->textures) = scanner_rest(scanner);
    }
    return read && scanner_fail(scanner, "\"end_header\"", error);
}

void ply_file_finish(struct ply_file *file)
{
    for (size_t i = 0; i < file->elements.count; i++)
        free(file->elements.items[i].properties.items);
    for (size_t i = 0; i < file->textures.count; i++)
        free(file->textures.items[i]);
    free(file->elements.items);
    free(file->textures.items);
    free(file->corners.items);
    free(file->corner_uvs.items);
}

static double decode(const uint8_t *bytes, const struct ply_type *type, bool big_endian)
{
    union {
        uint64_t bits;
        double real;
    } wide = {0};
    for (unsigned i = 0; i < type->size; i++)
        wide.bits = wide.bits << 8 | bytes[big_endian ? i : type->size - 1 - i];
    if (type->is_real) {
        union {
            uint32_t bits;
            float real;
        } narrow = {(uint32_t)wide.bits};
        return type->size == sizeof(float) ? narrow.real : wide.real;
    }
    uint64_t sign = type->is_signed ? (uint64_t)0x80 << 8 * ((type->size - 1) & 7) : 0;
    return (double)(int64_t)((wide.bits ^ sign) - sign);
}

static bool read_value(struct ply_file *file, const struct ply_type *type, double *value,
                       struct error *error)
{
    struct scanner *scanner = &file->scanner;
    if (!file->binary)
        return (scanner_skip_space(scanner) && scanner_number(scanner, value)) ||
               scanner_fail(scanner, "a number", error);
    if ((size_t)(scanner->end - scanner->at) < type->size)
        return error_set(error, "is cut off; copy or export it again");
    *value = decode((const uint8_t *)scanner->at, type, file->big_endian);
    scanner->at += type->size;
    return true;
}

static bool read_list(struct ply_file *file, const struct ply_property *property,
                      struct error *error)
{
    double count = 0, value = 0;
    if (!read_value(file, property->count_type, &count, error))
        return false;
    if (!(count >= 0 && count <= 3 * ASSET_TRIANGLE_LIMIT))
        return error_set(error, "a list cannot have %g items", count);
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        if (!read_value(file, property->type, &value, error))
            return false;
        if (property->role == PLY_CORNERS)
            *array_add(&file->corners) = value;
        else if (property->role == PLY_CORNER_UVS)
            *array_add(&file->corner_uvs) = value;
    }
    return true;
}

bool ply_file_read_row(struct ply_file *file, const struct ply_element *element,
                       struct error *error)
{
    file->corners.count = file->corner_uvs.count = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        const struct ply_property *property = &element->properties.items[i];
        if (property->count_type
                ? !read_list(file, property, error)
                : !read_value(file, property->type, &file->values[property->role], error))
            return false;
    }
    // Numbers that the header does not mention must not be taken for the next row's.
    if (!file->binary)
        scanner_pass_rest(&file->scanner);
    return true;
}
