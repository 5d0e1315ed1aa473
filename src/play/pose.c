#include "play/pose.h"

#include <stdlib.h>
#include <string.h>

#include "play/footprint.h"
#include "play/traits.h"
#include "show/motion.h"

static float object_margin(const struct show *show, const struct show_object *object)
{
    float margin = 0;
    for (uint32_t i = 0; i < object->draws.count; i++) {
        const struct show_draw *draw = &show->draws[object->draws.first + i];
        const struct show_material *material = &show->materials[draw->material];
        uint32_t primitive = show->meshes[draw->mesh].primitive;
        if (material->vertex_shader.source.size)
            return INFINITY;
        if (primitive < SHOW_TRIANGLES)
            margin = fmaxf(margin, primitive == SHOW_POINTS ? material->point_size / 2
                                                            : material->line_width / 2);
    }
    return margin + 2; // for rounding, and samples off the pixel's centre
}

static bool placement_init(struct placement *placement, const struct show *show,
                           const struct show_object *object)
{
    placement->object = object;
    placement->moves = object_moves(show, object);
    placement->margin = object_margin(show, object);
    if (object->rig == SHOW_NONE)
        return true;

    const struct show_rig *rig = &show->rigs[object->rig];
    placement->nodes = calloc(rig->nodes.count + 1, sizeof *placement->nodes);
    placement->node_matrices = calloc(rig->nodes.count + 1, sizeof(mat4));
    placement->weights = calloc(rig->weights.size / sizeof(float) + 1, sizeof(float));
    if (!placement->nodes || !placement->node_matrices || !placement->weights)
        return false;
    memcpy(placement->nodes, show->nodes + rig->nodes.first,
           rig->nodes.count * sizeof *placement->nodes);
    memcpy(placement->weights, show_bytes(show, rig->weights), rig->weights.size);
    return true;
}

struct pose *pose_create(const struct show *show, uint32_t scene)
{
    struct show_range objects = show->scenes[scene].objects;
    struct pose *pose = calloc(1, sizeof *pose + objects.count * sizeof(struct placement));
    if (!pose)
        return NULL;
    pose->show = show;
    pose->count = objects.count;
    for (uint32_t i = 0; i < objects.count; i++) {
        if (!placement_init(&pose->placements[i], show, &show->objects[objects.first + i])) {
            pose_destroy(pose);
            return NULL;
        }
    }
    return pose;
}

void pose_destroy(struct pose *pose)
{
    for (uint32_t i = 0; pose && i < pose->count; i++) {
        free(pose->placements[i].nodes);
        free(pose->placements[i].node_matrices);
        free(pose->placements[i].weights);
    }
    free(pose);
}

static void placement_animate(struct placement *placement, const struct show *show, double time)
{
    const struct show_rig *rig = &show->rigs[placement->object->rig];
    float clip_time = rig->duration > 0 ? (float)fmod(time, rig->duration) : 0;
    for (uint32_t i = 0; i < rig->channels.count; i++) {
        const struct show_channel *channel = &show->channels[rig->channels.first + i];
        motion_sample(channel, show_bytes(show, channel->times), show_bytes(show, channel->values),
                      clip_time, motion_target(channel, placement->nodes, placement->weights));
    }
    motion_place(placement->nodes, rig->nodes.count, placement->node_matrices);
}

void pose_update(struct pose *pose, const struct view *view, double time)
{
    pose->time = time;
    pose->moving = (struct rectangle){0};
    for (uint32_t i = 0; i < pose->count; i++) {
        struct placement *placement = &pose->placements[i];
        struct show_object object = *placement->object;
        // The angle is wrapped while it is still a double, so it is as fine after years as at
        // first.
        float angle = (float)fmod(object.spin * time, 360);
        glm_rotate_make(placement->matrix, glm_rad(angle), object.spin_axis);
        glm_vec3_copy(object.position, placement->matrix[3]);
        glm_mat4_mul(placement->matrix, (vec4 *)object.base, placement->matrix);
        if (object.rig != SHOW_NONE)
            placement_animate(placement, pose->show, time);
        footprint_measure(placement, pose->show, view);
        if (placement->moves)
            pose->moving = rectangle_join(pose->moving, placement->area);
    }
}

void placement_draw_matrix(const struct placement *placement, const struct show_draw *draw,
                           mat4 matrix)
{
    glm_mat4_copy((vec4 *)draw->matrix, matrix);
    if (draw->joints.count > 0)
        glm_mat4_identity(matrix);
    else if (draw->node != SHOW_NONE)
        glm_mat4_mul(placement->node_matrices[draw->node], matrix, matrix);
    glm_mat4_mul((vec4 *)placement->matrix, matrix, matrix);
}
