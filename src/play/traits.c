#include "play/traits.h"

#include <string.h>

bool material_blends(const struct show_material *material)
{
    return material->flags & SHOW_MATERIAL_BLEND ||
           (material->flags & SHOW_MATERIAL_LIT && material->transmission > 0);
}

bool material_is_custom(const struct show_material *material)
{
    return material->vertex_shader.source.size || material->fragment_shader.source.size;
}

enum show_sides draw_sides(const struct show *show, const struct show_draw *draw)
{
    bool displaced = show->materials[draw->material].vertex_shader.source.size;
    if (show->meshes[draw->mesh].primitive < SHOW_TRIANGLES ||
        (displaced && draw->sides != SHOW_SIDES_FRONT))
        return SHOW_SIDES_BOTH;
    return draw->sides;
}

bool draw_has_solid_parts(const struct show *show, const struct show_draw *draw)
{
    const struct show_material *material = &show->materials[draw->material];
    return material->flags & SHOW_MATERIAL_BLEND && material->color[3] >= 1 &&
           material->transmission <= 0 && !material_is_custom(material) &&
           (show->meshes[draw->mesh].attributes[SHOW_COLOR].components == 4 ||
            material->maps[SHOW_MAP_COLOR].texture != SHOW_NONE);
}

bool object_moves(const struct show *show, const struct show_object *object)
{
    if (object->spin != 0 || (object->rig != SHOW_NONE && show->rigs[object->rig].duration > 0))
        return true;
    for (uint32_t i = 0; i < object->draws.count; i++) {
        const struct show_material *material =
            &show->materials[show->draws[object->draws.first + i].material];
        if (strstr(show_text(show, material->vertex_shader.source), "u_time") ||
            strstr(show_text(show, material->fragment_shader.source), "u_time"))
            return true;
    }
    return false;
}

bool scene_moves(const struct show *show, uint32_t scene)
{
    struct show_range objects = show->scenes[scene].objects;
    for (uint32_t i = 0; i < objects.count; i++)
        if (object_moves(show, &show->objects[objects.first + i]))
            return true;
    return false;
}

// Whether it makes no difference which of the draw's parts lands on a pixel last.
static bool draw_is_one_color(const struct show *show, const struct show_draw *draw)
{
    const struct show_material *material = &show->materials[draw->material];
    return !(material->flags & SHOW_MATERIAL_LIT) && !material_is_custom(material) &&
           material->maps[SHOW_MAP_COLOR].texture == SHOW_NONE &&
           show->meshes[draw->mesh].attributes[SHOW_COLOR].components == 0;
}

bool scene_needs_depth(const struct show *show, uint32_t scene)
{
    struct show_range objects = show->scenes[scene].objects;
    if (objects.count != 1)
        return objects.count > 1;
    const struct show_object *object = &show->objects[objects.first];
    if (object->draws.count != 1)
        return object->draws.count > 1;
    const struct show_draw *draw = &show->draws[object->draws.first];
    if (draw_is_one_color(show, draw))
        return false;
    return show_object_copies(object) > 1 || draw_sides(show, draw) != SHOW_SIDES_CONVEX;
}

bool display_needs_depth(const struct show *show, const struct show_display *display)
{
    for (uint32_t i = 0; i < display->entries.count; i++)
        if (scene_needs_depth(show, show->entries[display->entries.first + i].scene))
            return true;
    return false;
}
