#include "play/framing.h"

static const float framing_margin = 1.05F;

void object_half_grid(const struct show_object *object, vec3 half)
{
    for (int axis = 0; axis < 3; axis++)
        half[axis] = (float)(object->grid[axis] - 1) * object->spacing[axis] / 2;
}

// The most that `direction` dotted with any of the object's points, less `origin`, ever comes to.
static float object_support(const struct show *show, struct show_object object, vec3 origin,
                            vec3 direction)
{
    // A turning point runs round a circle: its height along the axis, and its radius across it.
    float along = glm_vec3_dot(direction, object.spin_axis);
    float across = sqrtf(fmaxf(glm_vec3_norm2(direction) - along * along, 0));
    const vec3 *outline = show_bytes(show, object.outline);
    float most = -INFINITY;
    for (size_t i = 0; i < object.outline.size / sizeof(vec3); i++) {
        vec3 point;
        glm_mat4_mulv3((vec4 *)object.base, (float *)outline[i], 1, point);
        float height = glm_vec3_dot(point, object.spin_axis);
        float radius = sqrtf(fmaxf(glm_vec3_norm2(point) - height * height, 0));
        most = fmaxf(most, object.spin != 0 ? height * along + radius * across
                                            : glm_vec3_dot(point, direction));
    }

    vec3 half;
    object_half_grid(&object, half);
    for (int axis = 0; axis < 3; axis++)
        most += (object.position[axis] - origin[axis]) * direction[axis] +
                fabsf(half[axis] * direction[axis]);
    return most;
}

float framing_distance(const struct show *show, const struct show_scene *scene, mat3 axes,
                       float aspect)
{
    struct show_camera camera = scene->camera;
    float half_fov = glm_rad(camera.fov) / 2;
    float radius = camera.radius > 0 ? camera.radius : 1;
    float needed = radius / sinf(half_fov);

    // A point p is inside one side of the view from a distance of (p . side) / slope + p . back.
    for (int side = 0; side < 4; side++) {
        float slope = tanf(half_fov) * (side < 2 ? aspect : 1);
        vec3 direction;
        glm_vec3_scale(axes[side / 2], (side % 2 ? -1.0F : 1.0F) / slope, direction);
        if (camera.projection == SHOW_PROJECTION_PERSPECTIVE)
            glm_vec3_add(direction, axes[2], direction);
        for (uint32_t i = 0; i < scene->objects.count; i++)
            needed = fmaxf(needed, object_support(show, show->objects[scene->objects.first + i],
                                                  camera.target, direction));
    }
    return framing_margin * needed;
}

float framing_reach(const struct show *show, const struct show_scene *scene)
{
    struct show_camera camera = scene->camera;
    float reach = 0;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        struct show_object object = show->objects[scene->objects.first + i];
        vec3 half;
        object_half_grid(&object, half);
        float middle = glm_vec3_distance(object.position, camera.target) + glm_vec3_norm(half);
        const vec3 *outline = show_bytes(show, object.outline);
        for (size_t j = 0; j < object.outline.size / sizeof(vec3); j++) {
            vec3 point;
            glm_mat4_mulv3((vec4 *)object.base, (float *)outline[j], 1, point);
            reach = fmaxf(reach, middle + glm_vec3_norm(point));
        }
    }
    return reach > 0 ? reach : 1;
}
