#include "load/import/import.h"

#include <string.h>
#include <strings.h>

static const struct format {
    const char *ending;
    bool (*read)(struct import *import);
    bool has_scene; // nodes and clips
} formats[] = {
    {".glb", gltf_read, true}, {".gltf", gltf_read, true}, {".obj", obj_read, false},
    {".ply", ply_read, false}, {".stl", stl_read, false},
};

static const struct format *find_format(const char *name)
{
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < LENGTH(formats); i++)
        if (strcasecmp(ending, formats[i].ending) == 0)
            return &formats[i];
    return NULL;
}

static bool is_utf16(const struct source *file)
{
    return file->size >= 4 && ((memcmp(file->data, "\xff\xfe", 2) == 0 && !file->data[3]) ||
                               (memcmp(file->data, "\xfe\xff", 2) == 0 && !file->data[2]));
}

// As are the faces of a file whose positions were left blank, or packed in a way that it omits.
static bool is_one_spot(const struct mesh *mesh)
{
    const float *positions = mesh->attributes[SHOW_POSITION];
    return mesh->primitive == SHOW_TRIANGLES && mesh->morph_count == 0 &&
           !mesh->attributes[SHOW_JOINTS] &&
           memcmp(positions, positions + 3, (mesh->vertex_count - 1) * sizeof(float[3])) == 0;
}

static bool check_visible(const struct asset *asset, struct error *error)
{
    for (size_t i = 0; i < asset->parts.count; i++)
        if (!is_one_spot(&asset->parts.items[i].mesh))
            return true;
    return error_set(error, asset->parts.count > 0
                                ? "has all its vertices in one spot; export it again"
                                : "has no triangles, lines or points to show");
}

static bool read_asset(struct import *import)
{
    struct error *error = import->error;
    const struct format *format = find_format(import->file.path);
    if (!format)
        return error_set(error, "is not a kind of model that can be read; save it as .glb, .gltf, "
                                ".obj, .ply or .stl");
    if (import->file.size == 0)
        return error_set(error, "is empty");
    if (is_utf16(&import->file))
        return error_set(error, "is UTF-16 text; save it as UTF-8");
    if (!format->has_scene && import->animation && strcmp(import->animation, "off") != 0)
        return error_set(error, "has no animation \"%s\"; only glTF files have animations",
                         import->animation);
    if (!format->read(import))
        return false;

    import->line = 0;
    if (!format->has_scene)
        asset_add_node(import->asset)->parts.count = (uint32_t)import->asset->parts.count;
    return check_visible(import->asset, error);
}

bool import_read(struct import *import)
{
    if (read_asset(import))
        return true;
    if (import->line > 0)
        return error_prefix(import->error, "%s:%zu: ", import->file.path, import->line);
    return error_prefix(import->error, "%s: ", import->file.path);
}
