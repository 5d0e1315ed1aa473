#include "show/check.h"

#include <math.h>

#include "show/header.h"
#include "show/request.h"

bool show_check_blob(const struct show *show, struct show_blob blob)
{
    return blob.offset % SHOW_ALIGNMENT == 0 && blob.offset <= show->size &&
           blob.size <= show->size - blob.offset;
}

static bool check_sized(const struct show *show, struct show_blob blob, uint64_t size)
{
    return show_check_blob(show, blob) && blob.size == size;
}

static bool check_text(const struct show *show, struct show_blob blob)
{
    return show_check_blob(show, blob) &&
           (blob.size == 0 || show->data[blob.offset + blob.size - 1] == '\0');
}

static bool check_range(struct show_range range, uint32_t count)
{
    return range.first <= count && range.count <= count - range.first;
}

static bool check_optional(uint32_t index, uint32_t count)
{
    return index == SHOW_NONE || index < count;
}

static bool check_side(uint32_t pixels)
{
    return pixels >= 1 && pixels <= SHOW_SIZE_LIMIT;
}

static bool check_box(struct show_box box)
{
    return box.x <= SHOW_SIZE_LIMIT && box.y <= SHOW_SIZE_LIMIT && check_side(box.width) &&
           check_side(box.height);
}

static bool check_display(const struct show *show, const struct show_display *display)
{
    return check_text(show, display->name) && check_text(show, display->timezone) &&
           display->rotate % 90 == 0 && display->rotate < 360 &&
           display->antialias <= SHOW_ANTIALIAS_OFF && display->max_fps >= 0 &&
           display->entries.count > 0 && check_range(display->entries, show->entry_count) &&
           check_range(display->periods, show->period_count);
}

static bool check_entry(const struct show *show, const struct show_entry *entry)
{
    return entry->scene < show->scene_count;
}

static bool check_period(const struct show *show, const struct show_period *period)
{
    (void)show;
    return period->start < period->end && period->end <= 2 * SHOW_WEEK_MINUTES;
}

static bool check_scene(const struct show *show, const struct show_scene *scene)
{
    return check_text(show, scene->name) && isfinite(scene->duration) && scene->duration > 0 &&
           scene->fade >= 0 && scene->camera.projection <= SHOW_PROJECTION_NONE &&
           check_range(scene->objects, show->object_count) &&
           check_range(scene->layouts, show->layout_count);
}

static bool check_object(const struct show *show, const struct show_object *object)
{
    uint64_t copies = 1;
    for (int axis = 0; axis < 3 && copies <= SHOW_OBJECT_COPIES; axis++)
        copies *= object->grid[axis];
    return copies >= 1 && copies <= SHOW_OBJECT_COPIES &&
           check_range(object->draws, show->draw_count) &&
           check_optional(object->rig, show->rig_count) && show_check_blob(show, object->outline) &&
           object->outline.size % (3 * sizeof(float)) == 0;
}

static bool check_draw(const struct show *show, const struct show_draw *draw)
{
    return draw->mesh < show->mesh_count && draw->material < show->material_count &&
           draw->sides <= SHOW_SIDES_FRONT && check_range(draw->joints, show->joint_count) &&
           draw->joints.count <= SHOW_DRAW_JOINTS;
}

static bool check_attribute(const struct show_mesh *mesh, enum show_slot slot)
{
    const struct show_attribute *attribute = &mesh->attributes[slot];
    if (attribute->components == 0)
        return slot != SHOW_POSITION;
    bool morphed = mesh->morphs.count > 0 && (slot == SHOW_POSITION || slot == SHOW_NORMAL);
    return attribute->type < SHOW_TYPES && attribute->components <= 4 &&
           (!morphed || (attribute->type == SHOW_FLOAT && attribute->components == 3)) &&
           attribute->offset % 4 == 0 && attribute->offset <= mesh->stride &&
           attribute->components * show_type_size(attribute->type) <=
               mesh->stride - attribute->offset;
}

static bool check_mesh(const struct show *show, const struct show_mesh *mesh)
{
    uint64_t index_count = (uint64_t)mesh->index_count + mesh->coarse_count;
    if (mesh->primitive > SHOW_TRIANGLE_FAN || mesh->vertex_count == 0 ||
        mesh->vertex_count > SHOW_MESH_VERTICES || mesh->stride % 4 != 0 || mesh->stride > 128 ||
        (mesh->coarse_count > 0 && mesh->index_count == 0) ||
        !check_sized(show, mesh->vertices, (uint64_t)mesh->vertex_count * mesh->stride) ||
        !check_sized(show, mesh->indices, index_count * sizeof(uint16_t)) ||
        !check_range(mesh->morphs, show->morph_count))
        return false;
    for (enum show_slot slot = 0; slot < SHOW_SLOTS; slot++)
        if (!check_attribute(mesh, slot))
            return false;

    size_t morph_size = mesh->vertex_count * sizeof(float[3]);
    for (uint32_t i = 0; i < mesh->morphs.count; i++) {
        const struct show_morph *morph = &show->morphs[mesh->morphs.first + i];
        if ((morph->positions.size && morph->positions.size != morph_size) ||
            (morph->normals.size && morph->normals.size != morph_size))
            return false;
    }

    const uint16_t *indices = show_bytes(show, mesh->indices);
    uint16_t highest = 0;
    for (size_t i = 0; i < index_count; i++)
        highest = indices[i] > highest ? indices[i] : highest;
    return highest < mesh->vertex_count;
}

static bool check_morph(const struct show *show, const struct show_morph *morph)
{
    return show_check_blob(show, morph->positions) && show_check_blob(show, morph->normals);
}

static bool check_material(const struct show *show, const struct show_material *material)
{
    for (const struct show_map *map = material->maps; map < material->maps + SHOW_MAPS; map++)
        if (!check_optional(map->texture, show->texture_count) || map->uv_set > 1 ||
            map->wrap[0] > SHOW_WRAP_MIRROR || map->wrap[1] > SHOW_WRAP_MIRROR)
            return false;
    return check_text(show, material->vertex_shader.name) &&
           check_text(show, material->vertex_shader.source) &&
           check_text(show, material->fragment_shader.name) &&
           check_text(show, material->fragment_shader.source);
}

static bool check_texture(const struct show *show, const struct show_texture *texture)
{
    if (!check_side(texture->width) || !check_side(texture->height) || texture->levels < 1 ||
        texture->levels > 15)
        return false;
    uint64_t size = 0;
    for (uint32_t level = 0; level < texture->levels; level++)
        size +=
            4ULL * show_level_side(texture->width, level) * show_level_side(texture->height, level);
    return check_sized(show, texture->pixels, size);
}

static bool check_rig(const struct show *show, const struct show_rig *rig)
{
    if (!check_range(rig->nodes, show->node_count) ||
        !check_range(rig->channels, show->channel_count) || !show_check_blob(show, rig->weights) ||
        rig->weights.size % sizeof(float) != 0 || !isfinite(rig->duration) || rig->duration < 0)
        return false;
    for (uint32_t i = 0; i < rig->nodes.count; i++)
        if (!check_optional(show->nodes[rig->nodes.first + i].parent, i))
            return false;
    for (uint32_t i = 0; i < rig->channels.count; i++) {
        const struct show_channel *channel = &show->channels[rig->channels.first + i];
        struct show_range weights = {channel->target, channel->width};
        if (channel->path == SHOW_PATH_WEIGHTS
                ? !check_range(weights, rig->weights.size / (uint32_t)sizeof(float))
                : channel->target >= rig->nodes.count)
            return false;
    }
    return true;
}

// Nodes and joints count from a rig's first node, so they are checked where they are used.
#define check_node(show, node) true
#define check_joint(show, joint) true

static bool check_channel(const struct show *show, const struct show_channel *channel)
{
    uint32_t width = channel->path == SHOW_PATH_ROTATION ? 4 : 3;
    uint64_t values = channel->interpolation == SHOW_CUBIC ? 3 : 1;
    return channel->path <= SHOW_PATH_WEIGHTS && channel->interpolation <= SHOW_CUBIC &&
           (channel->path == SHOW_PATH_WEIGHTS || channel->width == width) &&
           channel->width <= UINT16_MAX && show_check_blob(show, channel->times) &&
           channel->times.size > 0 && channel->times.size % sizeof(float) == 0 &&
           check_sized(show, channel->values, values * channel->width * channel->times.size);
}

static bool check_layout(const struct show *show, const struct show_layout *layout)
{
    return check_side(layout->width) && check_side(layout->height) && check_box(layout->clear) &&
           check_range(layout->overlays, show->overlay_count);
}

static bool check_overlay(const struct show *show, const struct show_overlay *overlay)
{
    return overlay->texture < show->texture_count && check_box(overlay->box);
}

// Whether a draw suits the object that uses it. Each record is already known to be sound alone.
static bool check_use(const struct show *show, const struct show_object *object,
                      const struct show_draw *draw)
{
    static const struct show_rig no_rig;
    const struct show_rig *rig = object->rig == SHOW_NONE ? &no_rig : &show->rigs[object->rig];
    const struct show_mesh *mesh = &show->meshes[draw->mesh];
    for (uint32_t i = 0; i < draw->joints.count; i++)
        if (show->joints[draw->joints.first + i].node >= rig->nodes.count)
            return false;
    struct show_range weights = {draw->weights, mesh->morphs.count};
    bool list = mesh->primitive == SHOW_POINTS || mesh->primitive == SHOW_LINES ||
                mesh->primitive == SHOW_TRIANGLES;
    return check_optional(draw->node, rig->nodes.count) &&
           (weights.count == 0 ||
            check_range(weights, rig->weights.size / (uint32_t)sizeof(float))) &&
           (list || show_object_copies(object) == 1);
}

const char *show_check(const struct show *show)
{
    if (show->display_count == 0)
        return "display";
#define X(one, many)                                 \
    for (uint32_t i = 0; i < show->one##_count; i++) \
        if (!check_##one(show, &show->many[i]))      \
            return #one;
    SHOW_TABLES(X)
#undef X
    for (uint32_t i = 0; i < show->object_count; i++) {
        const struct show_object *object = &show->objects[i];
        for (uint32_t j = 0; j < object->draws.count; j++)
            if (!check_use(show, object, &show->draws[object->draws.first + j]))
                return "use of a draw";
    }
    return NULL;
}
