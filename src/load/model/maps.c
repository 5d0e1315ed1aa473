// The pictures of a model's materials, scaled together to fit in memory.
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/log.h"
#include "load/model/bake.h"
#include "load/picture/picture.h"
#include "load/sources.h"

enum {
    SMALLEST_SIDE = 64,   // below which a texture is not scaled to save memory
    GENEROUS_SIDE = 2048, // below which it is not scaled to suit the screen
    THUMBNAIL_SIDE = 4,
    MEGAPIXEL_LIMIT = 2200, // of one model's pictures: 32 of 8192 pixels a side
};

static bool read_image(struct bake *bake, struct asset_image *image)
{
    if (image->data || image->missing)
        return true;
    struct source file;
    if (!sources_read(bake->load->sources, image->from, image->name, ASSET_FILE_LIMIT, &file,
                      bake->error)) {
        image->missing = bake->error->code == ENOENT;
        if (image->missing && !image->required)
            log_warning("%s; %s is shown without that texture", bake->error->text, bake->name);
        return image->missing && !image->required;
    }
    free(image->name);
    image->name = memory_format("%s", file.path);
    image->data = memory_copy(file.data, file.size, 1);
    image->size = file.size;
    source_finish(&file);
    return true;
}

// MTL files call both height maps and normal maps "bump". Only the second are blue on the whole.
static bool holds_normals(const struct asset_image *image)
{
    struct picture picture;
    struct error ignored;
    if (!picture_decode(image->data, image->size,
                        (struct show_size){THUMBNAIL_SIDE, THUMBNAIL_SIDE}, false, &picture,
                        &ignored))
        return true; // so that its fault is reported with the others'
    int blueness = 0, count = THUMBNAIL_SIDE * THUMBNAIL_SIDE;
    for (const uint8_t *pixel = picture.pixels; pixel < picture.pixels + 4L * count; pixel += 4)
        blueness += pixel[2] - (pixel[0] + pixel[1]) / 2;
    picture_finish(&picture);
    return blueness > 64 * count;
}

// `known` holds, for each image as data and as colours, its texture's number plus one.
static bool read_map(struct bake *bake, struct asset_material *material, enum show_map_role role,
                     uint32_t (*known)[2])
{
    struct show_map *map = &material->show.maps[role];
    uint32_t number = map->texture;
    if (number == SHOW_NONE)
        return true;
    map->texture = SHOW_NONE;
    struct asset_image *image = &bake->asset.images.items[number];
    bool srgb = role == SHOW_MAP_COLOR || role == SHOW_MAP_EMISSIVE;
    if (!read_image(bake, image))
        return false;
    if (image->missing && role == SHOW_MAP_EMISSIVE)
        material->show.emissive[0] = material->show.emissive[1] = material->show.emissive[2] = 0;
    if (image->missing)
        return true;

    if (!known[number][srgb]) {
        struct bake_texture texture = {.image = number, .srgb = srgb};
        if (!picture_measure(image->data, image->size, &texture.size, bake->error))
            return error_prefix(bake->error, "%s: ", image->name);
        bake->stored_pixels += (uint64_t)texture.size.width * texture.size.height;
        if (bake->stored_pixels > MEGAPIXEL_LIMIT * 1000000ULL)
            return error_set(bake->error,
                             "%s: its textures have more than the limit of %d million pixels "
                             "together; scale them down",
                             bake->name, MEGAPIXEL_LIMIT);
        bool heights = role == SHOW_MAP_NORMAL && material->maybe_height && !holds_normals(image);
        if (!heights)
            *array_add(&bake->textures) = texture;
        known[number][srgb] = heights ? SHOW_NONE : (uint32_t)bake->textures.count;
    }
    map->texture = known[number][srgb] == SHOW_NONE ? SHOW_NONE : known[number][srgb] - 1;
    return true;
}

bool maps_read(struct bake *bake)
{
    struct asset *asset = &bake->asset;
    bool *done = memory_allocate(asset->materials.count, sizeof *done);
    uint32_t(*known)[2] = memory_allocate(asset->images.count, sizeof *known);
    bool read = true;
    for (size_t i = 0; i < asset->parts.count && read; i++) {
        uint32_t material = asset->parts.items[i].material;
        if (done[material] || !asset->parts.items[i].mesh.attributes[SHOW_UV])
            continue;
        done[material] = true;
        for (enum show_map_role role = 0; role < SHOW_MAPS && read; role++)
            read = read_map(bake, &asset->materials.items[material], role, known);
    }
    for (size_t i = 0; i < asset->materials.count; i++)
        for (int role = 0; role < SHOW_MAPS && !done[i]; role++)
            asset->materials.items[i].show.maps[role].texture = SHOW_NONE;
    free(known);
    free(done);
    return read;
}

// With its mipmaps.
static uint64_t texture_cost(const struct bake_texture *texture, uint32_t side)
{
    struct show_size size = texture_fit(texture->size, side);
    return (uint64_t)size.width * size.height * 16 / 3 + 4ULL * MAX(size.width, size.height);
}

// Halves the limit on sides until all fits: for data maps first, since colour is what shows most.
static uint64_t choose_sides(const struct bake *bake, uint64_t room, uint32_t *sides)
{
    // An atlas spreads the visible half of a model over part of its area, so it needs to be
    // larger than the screen.
    uint32_t side = GENEROUS_SIDE;
    while (side < 2 * bake_span(bake))
        side *= 2;
    side = MIN(side, bake->load->target.max_texture);

    const struct bake_texture *textures = bake->textures.items;
    uint64_t total = 0;
    for (size_t i = 0; i < bake->textures.count; i++)
        total += texture_cost(&textures[i], sides[i] = side);
    for (side /= 2; side >= SMALLEST_SIDE; side /= 2)
        for (int srgb = 0; srgb < 2; srgb++)
            for (size_t i = bake->textures.count; i-- > 0 && total > room;) {
                if (textures[i].srgb != srgb)
                    continue;
                total -= texture_cost(&textures[i], sides[i]);
                total += texture_cost(&textures[i], sides[i] = side);
            }
    return total;
}

uint64_t maps_cost(const struct bake *bake, uint64_t room)
{
    uint32_t *sides = memory_allocate(bake->textures.count, sizeof *sides);
    uint64_t cost = choose_sides(bake, room, sides);
    free(sides);
    return cost;
}

bool maps_write(struct bake *bake, uint64_t room)
{
    size_t count = bake->textures.count;
    if (count == 0)
        return true;
    progress_set_step(bake->load->progress, "scaling textures");
    uint32_t *sides = memory_allocate(count, sizeof *sides);
    struct texture_file *files = memory_allocate(count, sizeof *files);
    choose_sides(bake, room, sides);
    for (size_t i = 0; i < count; i++) {
        const struct bake_texture *texture = &bake->textures.items[i];
        const struct asset_image *image = &bake->asset.images.items[texture->image];
        files[i] = (struct texture_file){image->data, image->size, sides[i], texture->srgb};
    }
    texture_prepare_files(bake->load, files, count);

    bool written = true;
    for (size_t i = 0; i < count && written; i++) {
        struct bake_texture *texture = &bake->textures.items[i];
        struct texture_result result = {0};
        written = texture_add_file(bake->load, files[i].data, files[i].size, sides[i],
                                   texture->srgb, &result, bake->error) ||
                  error_prefix(bake->error, "%s: ", bake->asset.images.items[texture->image].name);
        texture->index = result.index;
        texture->translucent = result.translucent;
    }
    free(files);
    free(sides);
    return written;
}
