#include "play/footprint.h"

#include "play/framing.h"

// What the corners seen so far come to.
struct footprint {
    const struct view *view;
    bool copied; // in a grid, so `world` is gathered and projected at the end
    struct show_bounds world;
    float low[2], high[2]; // in normalised device coordinates
    bool cut, behind;      // some corner is before the near plane, or behind the eye
};

static void footprint_add_corner(struct footprint *footprint, vec4 point)
{
    if (footprint->copied) {
        glm_vec3_minv(footprint->world.low, point, footprint->world.low);
        glm_vec3_maxv(footprint->world.high, point, footprint->world.high);
        return;
    }
    glm_mat4_mulv((vec4 *)footprint->view->world_to_clip, point, point);
    footprint->cut |= !(point[2] > -point[3]);
    footprint->behind |= !(point[3] > 0);
    for (int axis = 0; axis < 2 && !footprint->behind; axis++) {
        footprint->low[axis] = fminf(footprint->low[axis], point[axis] / point[3]);
        footprint->high[axis] = fmaxf(footprint->high[axis], point[axis] / point[3]);
    }
}

// Adds `box`, grown by the offsets in `slack`, and placed in the world by `matrix`.
static void footprint_add_box(struct footprint *footprint, struct show_bounds box,
                              struct show_bounds slack, mat4 matrix)
{
    for (unsigned corner = 0; corner < 8 && box.low[0] <= box.high[0]; corner++) {
        vec4 point = {0, 0, 0, 1};
        for (unsigned axis = 0; axis < 3; axis++)
            point[axis] = corner >> axis & 1 ? box.high[axis] + slack.high[axis]
                                             : box.low[axis] + slack.low[axis];
        glm_mat4_mulv(matrix, point, point);
        footprint_add_corner(footprint, point);
    }
}

// How far the morphs, at these weights, can have moved a vertex.
static struct show_bounds morphs_slack(const struct show *show, struct show_range morphs,
                                       const float *weights, uint32_t first_weight)
{
    struct show_bounds slack = {0};
    for (uint32_t i = 0; i < morphs.count; i++) {
        const struct show_bounds *offsets = &show->morphs[morphs.first + i].bounds;
        for (int axis = 0; axis < 3; axis++) {
            float a = weights[first_weight + i] * offsets->low[axis];
            float b = weights[first_weight + i] * offsets->high[axis];
            slack.low[axis] += fminf(a, b);
            slack.high[axis] += fmaxf(a, b);
        }
    }
    return slack;
}

static void footprint_add_draw(struct footprint *footprint, const struct placement *placement,
                               const struct show *show, const struct show_draw *draw)
{
    const struct show_mesh *mesh = &show->meshes[draw->mesh];
    struct show_bounds slack = morphs_slack(show, mesh->morphs, placement->weights, draw->weights);
    mat4 matrix;
    placement_draw_matrix(placement, draw, matrix);
    if (draw->joints.count == 0)
        footprint_add_box(footprint, mesh->bounds, slack, matrix);

    // A skinned vertex lies between the places where each of its joints alone would put it.
    for (uint32_t i = 0; i < draw->joints.count; i++) {
        const struct show_joint *joint = &show->joints[draw->joints.first + i];
        mat4 limb;
        glm_mat4_mul(placement->node_matrices[joint->node], (vec4 *)joint->bind, limb);
        glm_mat4_mul(matrix, limb, limb);
        footprint_add_box(footprint, joint->bounds, slack, limb);
    }
}

void footprint_measure(struct placement *placement, const struct show *show,
                       const struct view *view)
{
    const struct show_object *object = placement->object;
    struct footprint footprint = {
        .view = view,
        .copied = show_object_copies(object) > 1,
        .world = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}},
        .low = {INFINITY, INFINITY},
        .high = {-INFINITY, -INFINITY},
    };
    for (uint32_t i = 0; i < object->draws.count; i++)
        footprint_add_draw(&footprint, placement, show, &show->draws[object->draws.first + i]);
    if (footprint.copied) {
        struct show_bounds grid;
        object_half_grid(object, grid.high);
        glm_vec3_abs(grid.high, grid.high);
        glm_vec3_negate_to(grid.high, grid.low);
        footprint.copied = false;
        footprint_add_box(&footprint, footprint.world, grid, GLM_MAT4_IDENTITY);
    }

    struct show_size size = view->buffer;
    placement->cut = footprint.cut;
    if (footprint.behind || !isfinite(placement->margin))
        placement->area = (struct rectangle){0, 0, (int32_t)size.width, (int32_t)size.height};
    else
        placement->area = rectangle_from_device(footprint.low, footprint.high, placement->margin,
                                                size.width, size.height);
}
