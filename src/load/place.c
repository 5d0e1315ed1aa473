#include "load/place.h"

#include <cglm/cglm.h>
#include <string.h>

#define GRID_GAP 1.1F // the default spacing, over that at which turning copies would touch

static void make_base(mat4 base, const struct config_object *object,
                      const struct geometry *geometry)
{
    vec3 angles;
    vec3 scale;
    memcpy(angles, object->rotation.value, sizeof angles);
    memcpy(scale, object->scale.value, sizeof scale);
    glm_mat4_identity(base);
    glm_rotate_z(base, glm_rad(fmodf(angles[2], 360)), base);
    glm_rotate_y(base, glm_rad(fmodf(angles[1], 360)), base);
    glm_rotate_x(base, glm_rad(fmodf(angles[0], 360)), base);
    glm_scale(base, scale);
    if (object->up_axis.value == CONFIG_Z_UP) {
        mat4 upright = {{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}};
        glm_mat4_mul(base, upright, base);
    }
    if (object->model.value) {
        vec3 center;
        box_center(&geometry->rest_bounds, center);
        glm_vec3_negate(center);
        glm_translate(base, center);
    }
}

// In double precision, since a scan's coordinates can lie far from its own origin.
static void apply_base(const struct show_object *record, const float *point, double result[3])
{
    const float *base = record->base;
    for (int axis = 0; axis < 3; axis++)
        result[axis] = (double)base[axis] * point[0] + (double)base[4 + axis] * point[1] +
                       (double)base[8 + axis] * point[2] + base[12 + axis];
}

// The farthest that any of `count` floats of xyz comes from `point`, when it may also move by
// up to `slack` along each axis.
static float reach(const struct show_object *record, const float *points, size_t count,
                   const float point[3], const float slack[3])
{
    double farthest = 0;
    for (size_t i = 0; i < count; i += 3) {
        double placed[3];
        double square = 0;
        apply_base(record, points + i, placed);
        for (int axis = 0; axis < 3; axis++) {
            double distance = fabs(placed[axis] - point[axis]) + slack[axis];
            square += distance * distance;
        }
        farthest = square > farthest ? square : farthest;
    }
    return (float)sqrt(farthest);
}

static void half_grid(const struct show_object *record, float half[3])
{
    for (int axis = 0; axis < 3; axis++)
        half[axis] = (float)(record->grid[axis] - 1) * record->spacing[axis] / 2;
}

static float default_spacing(const struct show_object *record, const struct geometry *geometry)
{
    const float zero[3] = {0};
    float radius =
        fmaxf(reach(record, geometry->rest.items, geometry->rest.count, zero, zero),
              reach(record, geometry->outline.items, geometry->outline.count, zero, zero));
    return radius > 0 ? 2 * GRID_GAP * radius : 1;
}

void place_object(struct show_object *record, const struct config_object *object,
                  const struct geometry *geometry)
{
    mat4 base;
    make_base(base, object, geometry);
    memcpy(record->base, base, sizeof record->base);
    record->rig = geometry->rig;
    record->spin = object->spin.value;
    record->outline = geometry->outline_blob;

    const float *axis = object->spin_axis.value;
    double length = hypot(hypot((double)axis[0], (double)axis[1]), (double)axis[2]);
    for (int i = 0; i < 3; i++) {
        record->spin_axis[i] = (float)(axis[i] / length);
        record->position[i] = object->position.value[i];
        record->grid[i] = (uint32_t)object->grid.value[i];
        record->spacing[i] = object->spacing.value[i];
    }
    if (!object->spacing.line && show_object_copies(record) > 1)
        glm_vec3_fill(record->spacing, default_spacing(record, geometry));
}

void place_add_to_box(const struct show_object *record, const struct geometry *geometry,
                      struct box *box)
{
    struct box own = box_empty();
    for (size_t i = 0; i < geometry->rest.count; i += 3) {
        double placed[3];
        apply_base(record, geometry->rest.items + i, placed);
        box_add(&own, (float[]){(float)placed[0], (float)placed[1], (float)placed[2]});
    }
    float half[3];
    half_grid(record, half);
    for (int axis = 0; axis < 3; axis++) {
        own.low[axis] += record->position[axis] - half[axis];
        own.high[axis] += record->position[axis] + half[axis];
    }
    if (geometry->rest.count > 0) {
        box_add(box, own.low);
        box_add(box, own.high);
    }
}

float place_farthest(const struct show_object *record, const struct geometry *geometry,
                     const float point[3])
{
    float half[3];
    float relative[3];
    half_grid(record, half);
    for (int axis = 0; axis < 3; axis++)
        relative[axis] = point[axis] - record->position[axis];
    return reach(record, geometry->rest.items, geometry->rest.count, relative, half);
}
