#include "load/import/mtl.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "load/import/scanner.h"
#include "load/picture/scaler.h"

enum {
    MTL_FILE_LIMIT = 16 << 20,
    MTL_LIBRARY_LIMIT = 1000,
};

struct mtl {
    struct import *import;
    struct memo materials, libraries; // their numbers, by name
    uint32_t library_count, read_count;
    ARRAY(char *) unknown; // by material: its name until a library describes it, then NULL
};

// What one `newmtl` block says. Several statements can bear on one property.
struct block {
    uint32_t material;
    uint32_t mask;                                                 // the image of `map_d`
    double shininess, specular, roughness, dissolve, transparency; // NAN where not given
};

struct mtl *mtl_create(struct import *import)
{
    struct mtl *mtl = memory_allocate(1, sizeof *mtl);
    mtl->import = import;
    return mtl;
}

void mtl_destroy(struct mtl *mtl)
{
    if (!mtl)
        return;
    for (size_t i = 0; i < mtl->unknown.count; i++)
        free(mtl->unknown.items[i]);
    free(mtl->unknown.items);
    memo_finish(&mtl->materials);
    memo_finish(&mtl->libraries);
    free(mtl);
}

bool mtl_find(struct mtl *mtl, const char *name, uint32_t *material)
{
    struct hash key = hash_bytes(name, strlen(name));
    if (memo_find(&mtl->materials, key, material, sizeof *material))
        return true;
    if (mtl->import->asset->materials.count > ASSET_MATERIAL_LIMIT)
        return error_set(mtl->import->error, "has more than the limit of %d materials",
                         ASSET_MATERIAL_LIMIT);
    *material = asset_add_material(mtl->import->asset);
    memo_add(&mtl->materials, key, material, sizeof *material);
    array_extend(&mtl->unknown, *material + 1 - mtl->unknown.count);
    // These are Blender's ways to say that a face has none.
    if (*name && strcmp(name, "(null)") != 0 && strcmp(name, "None") != 0)
        mtl->unknown.items[*material] = memory_format("%s", name);
    return true;
}

void mtl_warn_of_unknown(const struct mtl *mtl)
{
    bool all_read = mtl->read_count > 0 && mtl->read_count == mtl->library_count;
    for (size_t i = 0; all_read && i < mtl->unknown.count; i++) {
        if (mtl->unknown.items[i]) {
            log_warning("%s: the material \"%.100s\" is not in its MTL file, so it is shown plain; "
                        "export the two together",
                        mtl->import->file.path, mtl->unknown.items[i]);
            return;
        }
    }
}

// Exporters leave quotes, and whole paths from the artist's own machine. For those the file is
// sought beside the one that names it.
static const char *clean_name(char *name)
{
    size_t length = strlen(name);
    if (length >= 2 && name[0] == '"' && name[length - 1] == '"') {
        name[length - 1] = '\0';
        name++;
    }
    bool absolute = name[0] == '/' || name[0] == '\\' || (name[0] && name[1] == ':');
    for (char *at = name; absolute && *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    return name;
}

static float unit(double value)
{
    return (float)fmin(fmax(value, 0), 1);
}

static void read_map_options(struct scanner *scanner, struct show_map *map, float *strength)
{
    double scale[3] = {1, 1, 1}, offset[3] = {0}, other[3] = {0};
    while (scanner_has_more(scanner) && *scanner->at == '-') {
        struct scanner before = *scanner;
        struct word option = scanner_word(scanner);
        if (word_is(option, "-clamp")) {
            if (word_is(scanner_word(scanner), "on"))
                map->wrap[0] = map->wrap[1] = SHOW_WRAP_CLAMP;
        } else if (word_is(option, "-blendu") || word_is(option, "-blendv") ||
                   word_is(option, "-cc") || word_is(option, "-imfchan") ||
                   word_is(option, "-type") || word_is(option, "-colorspace")) {
            scanner_word(scanner);
        } else if (!scanner_numbers(scanner,
                                    word_is(option, "-s")   ? scale
                                    : word_is(option, "-o") ? offset
                                                            : other,
                                    3)) {
            *scanner = before; // a file name that starts with a dash
            break;
        } else if (word_is(option, "-bm") && strength && fabs(other[0]) < 1e3) {
            *strength = (float)other[0];
        }
    }
    // The file's v runs up the picture and ours runs down.
    const float transform[2][3] = {{(float)scale[0], 0, (float)offset[0]},
                                   {0, (float)scale[1], (float)(1 - scale[1] - offset[1])}};
    if (fabs(scale[0]) + fabs(scale[1]) + fabs(offset[0]) + fabs(offset[1]) < 1e9)
        memcpy(map->transform, transform, sizeof transform);
}

static void read_map(struct scanner *scanner, struct asset *asset, const char *from,
                     struct show_map *map, float *strength)
{
    read_map_options(scanner, map, strength);
    char *line = scanner_rest(scanner);
    const char *name = clean_name(line);
    if (*name && strcmp(name, ".") != 0)
        map->texture = asset_add_image_file(asset, from, name);
    free(line);
}

// One number stands for all three. Spectral and XYZ colours are left as they were.
static bool read_color(struct scanner *scanner, float color[3], struct error *error)
{
    double values[3];
    struct scanner ahead = *scanner;
    struct word first = scanner_word(&ahead);
    if (word_is(first, "spectral") || word_is(first, "xyz"))
        return true;
    int count = scanner_numbers(scanner, values, 3);
    if (count != 3 && (count != 1 || scanner_has_more(scanner)))
        return scanner_fail(scanner, "a colour's number", error);
    for (int k = 0; k < 3; k++)
        color[k] = (float)fmin(fmax(values[count == 3 ? k : 0], 0), 1e3);
    return true;
}

static bool read_statement(struct import *import, struct scanner *scanner, const char *from,
                           struct word key, struct block *block)
{
    struct asset_material *material = &import->asset->materials.items[block->material];
    struct show_material *show = &material->show;
    double value;
    if (word_is(key, "kd")) {
        material->unset = false;
        return read_color(scanner, show->color, import->error);
    }
    if (word_is(key, "ke"))
        return read_color(scanner, show->emissive, import->error);

    if (word_is(key, "map_kd")) {
        material->colors_are_spare = true;
        read_map(scanner, import->asset, from, &show->maps[SHOW_MAP_COLOR], NULL);
    } else if (word_is(key, "map_ke")) {
        read_map(scanner, import->asset, from, &show->maps[SHOW_MAP_EMISSIVE], NULL);
    } else if (word_is(key, "norm") || word_is(key, "bump") || word_is(key, "map_bump")) {
        material->maybe_height = !word_is(key, "norm");
        read_map(scanner, import->asset, from, &show->maps[SHOW_MAP_NORMAL], &show->normal_scale);
    } else if (word_is(key, "map_d")) {
        struct show_map mask = {.texture = SHOW_NONE};
        read_map(scanner, import->asset, from, &mask, NULL);
        block->mask = mask.texture;
        material->flag_for_alpha = SHOW_MATERIAL_MASK;
    } else if (scanner_number(scanner, &value)) {
        block->shininess = word_is(key, "ns") ? value : block->shininess;
        block->specular = word_is(key, "ks") ? value : block->specular;
        block->roughness = word_is(key, "pr") ? value : block->roughness;
        block->dissolve = word_is(key, "d") ? value : block->dissolve;
        block->transparency = word_is(key, "tr") ? value : block->transparency;
        show->metallic = word_is(key, "pm") ? unit(value) : show->metallic;
        show->clearcoat = word_is(key, "pc") ? unit(value) : show->clearcoat;
    }
    return true;
}

// Beside a map, exporters write black for "not used".
static void whiten_if_black(float color[3], const struct show_map *map)
{
    if (map->texture != SHOW_NONE && color[0] + color[1] + color[2] == 0)
        color[0] = color[1] = color[2] = 1;
}

static void end_block(struct mtl *mtl, const struct block *block)
{
    if (block->material == SHOW_NONE)
        return;
    free(mtl->unknown.items[block->material]);
    mtl->unknown.items[block->material] = NULL;
    struct asset *asset = mtl->import->asset;
    struct show_material *show = &asset->materials.items[block->material].show;
    if (block->mask != SHOW_NONE && block->mask != show->maps[SHOW_MAP_COLOR].texture)
        log_warning("the opacity map %s is left out; put it in the alpha of the colour map",
                    asset->images.items[block->mask].name);
    whiten_if_black(show->color, &show->maps[SHOW_MAP_COLOR]);
    whiten_if_black(show->emissive, &show->maps[SHOW_MAP_EMISSIVE]);
    for (int k = 0; k < 3; k++) {
        show->color[k] = unit(show->color[k]);
        show->emissive[k] = srgb_to_light(unit(show->emissive[k]));
    }

    // This gives the highlight the width that the Blinn-Phong exponent would.
    if (!isnan(block->roughness))
        show->roughness = unit(block->roughness);
    else if (block->specular == 0)
        show->roughness = 1;
    else if (block->shininess >= 0)
        show->roughness = unit(pow(2 / (block->shininess + 2), 0.25));

    // Some programs write "Tr 1" for opaque, and nobody exports what cannot be seen.
    if (!isnan(block->dissolve))
        show->color[3] = unit(block->dissolve);
    else if (block->transparency < 1)
        show->color[3] = unit(1 - block->transparency);
    if (show->color[3] < 1)
        show->flags |= SHOW_MATERIAL_BLEND;
}

static bool read_blocks(struct mtl *mtl, const struct source *file)
{
    struct scanner scanner = scanner_start(file);
    struct block block = {.material = SHOW_NONE};
    bool read = true;
    do {
        struct word key = scanner_word(&scanner);
        if (word_is(key, "newmtl")) {
            end_block(mtl, &block);
            block = (struct block){SHOW_NONE, SHOW_NONE, NAN, NAN, NAN, NAN, NAN};
            char *name = scanner_rest(&scanner);
            read = mtl_find(mtl, name, &block.material);
            free(name);
        } else if (block.material != SHOW_NONE) {
            read = read_statement(mtl->import, &scanner, file->path, key, &block);
        }
    } while (read && scanner_next_line(&scanner));
    end_block(mtl, &block);
    return read || error_prefix(mtl->import->error, "%s:%zu: ", file->path, scanner.line);
}

static bool read_library(struct mtl *mtl, const char *name)
{
    struct import *import = mtl->import;
    struct hash key = hash_bytes(name, strlen(name));
    uint32_t number = mtl->library_count;
    if (!*name || memo_find(&mtl->libraries, key, &number, sizeof number))
        return true;
    if (mtl->library_count++ >= MTL_LIBRARY_LIMIT)
        return error_set(import->error, "names more than the limit of %d MTL files",
                         MTL_LIBRARY_LIMIT);
    memo_add(&mtl->libraries, key, &number, sizeof number);

    struct source file;
    if (!sources_read(import->sources, import->file.path, name, MTL_FILE_LIMIT, &file,
                      import->error)) {
        if (import->error->code != ENOENT)
            return false;
        log_warning("%s; %s is shown without its materials", import->error->text,
                    import->file.path);
        return true;
    }
    mtl->read_count++;
    bool read = read_blocks(mtl, &file);
    source_finish(&file);
    return read;
}

// The format separates names by spaces, but exporters also write names that have spaces in them.
// So a name ends only at a space that follows ".mtl".
bool mtl_read_libraries(struct mtl *mtl, const char *names)
{
    bool read = true;
    while (read && *names) {
        const char *end = strcasestr(names, ".mtl ");
        size_t length = end ? (size_t)(end - names) + strlen(".mtl") : strlen(names);
        char *name = memory_format("%.*s", (int)length, names);
        read = read_library(mtl, clean_name(name));
        free(name);
        names += length + strspn(names + length, " \t");
    }
    return read;
}
