// STL, binary and text. Facet normals are ignored: they are often wrong, and never smooth.
#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "load/import/builder.h"
#include "load/import/import.h"
#include "load/import/scanner.h"

enum {
    STL_TITLE = 80,
    STL_HEADER = 84,
    STL_FACET = 50,
    STL_FACET_CORNERS = 12, // offsets within a facet
    STL_FACET_COLOR = 48,
    STL_USES_OBJECT_COLOR = 0x8000,
};

static uint32_t read_uint32(const char *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return le32toh(value);
}

static unsigned facet_color(const char *facets, size_t facet)
{
    const uint8_t *bytes = (const uint8_t *)facets + facet * STL_FACET + STL_FACET_COLOR;
    return bytes[0] | (unsigned)bytes[1] << 8;
}

// Materialise's convention: "COLOR=" in the title, and five bits a channel on any facet.
static void read_colors(const struct source *file, struct mesh *mesh,
                        struct asset_material *material)
{
    const char *mark = memmem(file->data, STL_TITLE - 3, "COLOR=", strlen("COLOR="));
    if (!mark)
        return;
    const uint8_t *object = (const uint8_t *)mark + strlen("COLOR=");
    const char *facets = file->data + STL_HEADER;
    bool own_colors = false; // zero everywhere means unused, not black
    for (size_t i = 0; i < mesh->vertex_count / 3 && !own_colors; i++)
        own_colors = facet_color(facets, i) > 0 && facet_color(facets, i) < STL_USES_OBJECT_COLOR;
    if (!own_colors) {
        material->unset = object[0] + object[1] + object[2] == 0;
        for (int k = 0; k < 3 && !material->unset; k++)
            material->show.color[k] = (float)object[k] / 255;
        return;
    }
    float *colors = memory_allocate(mesh->vertex_count, sizeof(float[3]));
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        unsigned packed = facet_color(facets, i / 3);
        for (unsigned k = 0; k < 3; k++)
            colors[3 * i + k] = packed & STL_USES_OBJECT_COLOR ? (float)object[k] / 255
                                                               : (float)(packed >> 5 * k & 31) / 31;
    }
    mesh->attributes[SHOW_COLOR] = colors;
    mesh->components[SHOW_COLOR] = 3;
}

static bool read_binary(struct import *import, uint32_t material)
{
    const struct source *file = &import->file;
    if (file->size < STL_HEADER)
        return error_set(import->error, "is cut off within its header; copy or export it again");
    size_t count = read_uint32(file->data + STL_TITLE);
    size_t present = (file->size - STL_HEADER) / STL_FACET;
    if (count > present)
        return error_set(import->error,
                         "is cut off after %zu of its %zu triangles; copy or export it again",
                         present, count);
    // A program that writes as it goes may never come back to fill in the count.
    if ((file->size - STL_HEADER) % STL_FACET == 0 && count == 0)
        count = present;
    if (!asset_check_size(0, count, import->error))
        return false;
    if (count > 0 && count < present)
        log_warning("%s: has room for %zu triangles, but says that it has %zu, so only those are "
                    "shown; export it again if a part is missing",
                    file->path, present, count);

    float *positions = memory_allocate(count, sizeof(float[9]));
    for (size_t i = 0; i < count; i++) {
        const char *corners = file->data + STL_HEADER + i * STL_FACET + STL_FACET_CORNERS;
        for (size_t k = 0; k < 9; k++) {
            uint32_t bits = read_uint32(corners + 4 * k);
            memcpy(&positions[9 * i + k], &bits, sizeof bits);
        }
    }
    struct mesh mesh = {
        .primitive = SHOW_TRIANGLES,
        .vertex_count = 3 * (uint32_t)count,
        .attributes[SHOW_POSITION] = positions,
        .components[SHOW_POSITION] = 3,
    };
    read_colors(file, &mesh, &import->asset->materials.items[material]);
    return asset_add_part(import->asset, &mesh, material, import->error);
}

struct stl_text {
    struct scanner scanner;
    struct builder *builder;
    ARRAY(struct corner) loop;
    bool open; // between "solid" and "endsolid"
};

static bool read_word(struct stl_text *text, uint32_t material, struct error *error)
{
    struct scanner before = text->scanner;
    struct word word = scanner_word(&text->scanner);
    if (word_is(word, "vertex")) {
        double position[3];
        if (scanner_numbers(&text->scanner, position, 3) < 3)
            return scanner_fail(&text->scanner, "a coordinate", error);
        array_add(&text->loop)->position = builder_position_count(text->builder);
        return builder_add_position(text->builder, position, error);
    }
    if (word_is(word, "endloop")) {
        size_t count = text->loop.count;
        text->loop.count = 0;
        return count >= 3 ? builder_add(text->builder, SHOW_TRIANGLES, material, text->loop.items,
                                        count, error)
                          : scanner_fail(&before, "a vertex", error);
    }
    if (word_is(word, "normal")) {
        for (int k = 0; k < 3; k++)
            scanner_word(&text->scanner);
    } else if (word_is(word, "solid") || word_is(word, "endsolid") || word_is(word, "end")) {
        text->open = word_is(word, "solid");
        scanner_next_line(&text->scanner);
    } else if (word_is(word, "color")) {
        scanner_next_line(&text->scanner);
    } else if (!word_is(word, "facet") && !word_is(word, "outer") && !word_is(word, "loop") &&
               !word_is(word, "endfacet")) {
        return scanner_fail(&before, "an STL keyword", error);
    }
    return true;
}

static bool read_text(struct import *import, uint32_t material)
{
    struct stl_text text = {.scanner = scanner_start(&import->file), .builder = builder_create()};
    bool read = true;
    while (read && scanner_skip_space(&text.scanner))
        read = read_word(&text, material, import->error);
    if (read && text.open)
        read = scanner_fail(&text.scanner, "\"endsolid\"", import->error);
    import->line = read ? 0 : text.scanner.line;
    read = read && builder_deliver(text.builder, import->asset, import->error);
    builder_destroy(text.builder);
    free(text.loop.items);
    return read;
}

// A binary file's title may start with "solid" too, but its count or its first facet has a zero.
static bool is_text(const struct source *file)
{
    struct scanner scanner = scanner_start(file);
    scanner_skip_space(&scanner);
    size_t start = STL_HEADER + STL_FACET;
    return word_is(scanner_word(&scanner), "solid") &&
           !memchr(file->data, '\0', file->size < start ? file->size : start);
}

bool stl_read(struct import *import)
{
    uint32_t material = asset_add_material(import->asset);
    return is_text(&import->file) ? read_text(import, material) : read_binary(import, material);
}
