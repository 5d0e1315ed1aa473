#include "render/painter.h"

#include "play/framing.h"
#include "play/traits.h"
#include "render/material.h"

// 7100 is a whole number of seconds and, within 0.001, 1130 turns of a circle, so neither
// fract(u_time) nor sin(u_time) jumps when it wraps.
static const double shader_time_period = 7100;

static const float solid_alpha = 0.998F; // between 254 and 255 of 255

enum pass {
    PASS_OPAQUE,
    PASS_SOLID_PARTS, // of a blended item, which its blended pass then leaves out
    PASS_BLENDED,
};

static void painter_enable_attributes(struct painter *painter, uint32_t wanted)
{
    for (GLuint slot = 0; slot <= ATTRIBUTE_CELL; slot++) {
        if (!((wanted ^ painter->attributes) >> slot & 1))
            continue;
        if (wanted >> slot & 1)
            glEnableVertexAttribArray(slot);
        else
            glDisableVertexAttribArray(slot);
    }
    painter->attributes = wanted;
}

static void painter_use_program(struct painter *painter, const struct program *program)
{
    const struct view *view = painter->view;
    painter->program = program;
    painter->material = SHOW_NONE;
    glUseProgram(program->name);
    if (program->at.eye >= 0)
        glUniform4fv(program->at.eye, 1, view->eye);
    if (!(program->features & FEATURE_CUSTOM))
        return;
    glUniformMatrix4fv(program->at.view, 1, GL_FALSE, view->camera[0]);
    glUniformMatrix4fv(program->at.projection, 1, GL_FALSE, view->projection[0]);
    glUniform1f(program->at.time, (float)fmod(painter->set->pose->time, shader_time_period));
    glUniform2f(program->at.resolution, (float)view->buffer.width, (float)view->buffer.height);
}

static void item_set_joints(const struct item *item, const struct show *show)
{
    struct skin_palette palette = {0};
    for (uint32_t i = 0; i < item->draw->joints.count; i++) {
        const struct show_joint *joint = &show->joints[item->draw->joints.first + i];
        mat4 matrix;
        glm_mat4_mul(item->placement->node_matrices[joint->node], (vec4 *)joint->bind, matrix);
        glm_mat4_transpose(matrix);
        for (int row = 0; row < 3; row++)
            glm_vec4_copy(matrix[row], palette.rows[i][row]);
    }
    if (item->geometry->posed)
        geometry_skin(item->geometry, show, &palette);
    else
        glUniform4fv(item->program->at.joints, (GLsizei)(3 * item->draw->joints.count),
                     palette.rows[0][0]);
}

static void painter_bind_geometry(struct painter *painter, const struct item *item)
{
    const struct gpu *gpu = painter->stage->gpu;
    if (item->geometry->morphed)
        geometry_morph(item->geometry, painter->stage->show,
                       item->placement->weights + item->draw->weights);
    bool skinned = item->draw->joints.count > 0;
    if (skinned)
        item_set_joints(item, painter->stage->show);
    uint32_t slots = geometry_bind(item->geometry, skinned);
    if (item->cells) {
        glBindBuffer(GL_ARRAY_BUFFER, item->cells);
        glVertexAttribPointer(ATTRIBUTE_CELL, 4, GL_UNSIGNED_SHORT, GL_FALSE, 0, NULL);
        if (gpu->info.instancing)
            gpu->attribute_divisor(ATTRIBUTE_CELL, 1);
        slots |= 1U << ATTRIBUTE_CELL;
    }
    painter_enable_attributes(painter, slots);
    if (item->features & FEATURE_CUSTOM) { // what a user's shader reads where the mesh has nothing
        glVertexAttrib4f(SHOW_NORMAL, 0, 0, 1, 0);
        glVertexAttrib4f(SHOW_COLOR, 1, 1, 1, 1);
        glVertexAttrib4f(SHOW_UV, 0, 0, 0, 0);
    }
}

// Sets the normal matrix, and returns whether the model matrix mirrors.
static bool item_set_normals(const struct item *item, mat4 model)
{
    // Cofactors point the way the inverse transpose does, and exist for a flattened object too.
    mat3 axes;
    mat3 normals;
    glm_mat4_pick3(model, axes);
    float size =
        fmaxf(glm_vec3_norm(axes[0]), fmaxf(glm_vec3_norm(axes[1]), glm_vec3_norm(axes[2])));
    glm_mat3_scale(axes, size > 0 ? 1 / size : 1);
    for (int axis = 0; axis < 3; axis++)
        glm_vec3_cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3], normals[axis]);
    bool mirrors = glm_vec3_dot(axes[0], normals[0]) < 0;
    if (mirrors)
        glm_mat3_scale(normals, -1);
    if (item->program->at.normal_matrix >= 0)
        glUniformMatrix3fv(item->program->at.normal_matrix, 1, GL_FALSE, normals[0]);
    return mirrors;
}

// Copies go near to far, so that hidden pixels are rejected early, or far to near when blended.
// Moves `model` to the first copy, and gives the step to the next along each axis.
static void painter_order_copies(const struct painter *painter, const struct item *item,
                                 enum pass pass, mat4 model, vec3 step)
{
    const struct show_object *object = item->placement->object;
    const struct view *view = painter->view;
    vec3 half;
    object_half_grid(object, half);
    mat4 cell_to_clip = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        float towards_eye = view->eye[axis] - view->eye[3] * object->position[axis];
        float sign = (towards_eye * object->spacing[axis] > 0) == (pass == PASS_BLENDED) ? 1 : -1;
        step[axis] = sign * object->spacing[axis];
        model[3][axis] -= sign * half[axis];
        glm_vec4_scale((float *)view->world_to_clip[axis], step[axis], cell_to_clip[axis]);
    }
    if (item->cells) {
        glUniformMatrix4fv(item->program->at.cell_to_clip, 1, GL_FALSE, cell_to_clip[0]);
        glUniform3fv(item->program->at.cell_step, 1, step);
    }
}

static void painter_draw_blocks(const struct painter *painter, const struct item *item, mat4 first,
                                const vec3 step)
{
    struct grid_block block;
    for (uint32_t number = 0; grid_get_block(&item->grid, number, &block); number++) {
        mat4 model;
        glm_mat4_copy(first, model);
        for (int axis = 0; axis < 3; axis++)
            model[3][axis] += (float)block.origin[axis] * step[axis];
        if (item->program->at.model >= 0)
            glUniformMatrix4fv(item->program->at.model, 1, GL_FALSE, model[0]);
        glm_mat4_mul((vec4 *)painter->view->world_to_clip, model, model);
        glUniformMatrix4fv(item->program->at.mvp, 1, GL_FALSE, model[0]);
        geometry_draw(item->geometry, painter->stage->gpu, painter->trial ? 1 : block.copies,
                      painter->coarse, painter->trial ? 3 : UINT32_MAX);
        if (painter->trial)
            break;
    }
}

static void painter_draw_sides(const struct painter *painter, const struct item *item,
                               enum pass pass, mat4 model, const vec3 step)
{
    enum show_sides sides = draw_sides(painter->stage->show, item->draw);
    bool closed = sides == SHOW_SIDES_CLOSED || sides == SHOW_SIDES_CONVEX;
    bool see_through =
        item->placement->cut || item->features & (FEATURE_BLEND | FEATURE_MASK | FEATURE_CUSTOM);
    // Far sides first is exact for a convex shape with no depth buffer, and good for a model.
    bool far_sides_first =
        closed ? see_through : pass == PASS_BLENDED && item->features & FEATURE_TWO_SIDED;
    if (sides == SHOW_SIDES_BOTH && !far_sides_first) {
        glDisable(GL_CULL_FACE);
    } else {
        glEnable(GL_CULL_FACE);
        if (far_sides_first) {
            glCullFace(GL_FRONT);
            glUniform1i(item->program->at.inside, true);
            painter_draw_blocks(painter, item, model, step);
            glUniform1i(item->program->at.inside, false);
        }
        glCullFace(GL_BACK);
    }
    painter_draw_blocks(painter, item, model, step);
}

static bool painter_splits(const struct painter *painter, const struct item *item)
{
    return painter->set->needs_depth && draw_has_solid_parts(painter->stage->show, item->draw);
}

static void painter_set_pass(const struct painter *painter, const struct item *item, enum pass pass)
{
    const struct show_material *material = item->material;
    if (item->features & FEATURE_MASK) {
        vec2 alphas = {material->flags & SHOW_MATERIAL_MASK ? material->alpha_cutoff : 0, 2};
        if (painter_splits(painter, item))
            alphas[pass == PASS_BLENDED] = solid_alpha;
        glUniform2fv(item->program->at.cutoff, 1, alphas);
    }
    glDepthMask(pass != PASS_BLENDED);
    if (pass != PASS_BLENDED) {
        glDisable(GL_BLEND);
        return;
    }
    glEnable(GL_BLEND);
    glBlendFunc(material->fragment_shader.source.size ? GL_SRC_ALPHA : GL_ONE,
                GL_ONE_MINUS_SRC_ALPHA);
}

static void painter_draw_item(struct painter *painter, const struct item *item, enum pass pass)
{
    if (!painter->trial && !rectangle_overlaps(item->placement->area, painter->area))
        return;
    if (painter->program != item->program)
        painter_use_program(painter, item->program);
    // One material can serve lines and triangles under one program, but only lines set a width.
    if (painter->material != item->draw->material ||
        item->geometry->mesh->primitive < SHOW_TRIANGLES)
        material_apply(item, painter->stage);
    painter->material = item->draw->material;
    painter_set_pass(painter, item, pass);
    painter_bind_geometry(painter, item);

    mat4 model;
    vec3 step;
    placement_draw_matrix(item->placement, item->draw, model);
    glFrontFace(item_set_normals(item, model) != painter->view->mirrored ? GL_CW : GL_CCW);
    painter_order_copies(painter, item, pass, model, step);
    painter_draw_sides(painter, item, pass, model, step);
}

// An insertion sort allocates nothing, and the order hardly changes from one frame to the next.
static void painter_sort_blended(const struct painter *painter)
{
    struct item **order = painter->set->blended;
    for (uint32_t i = 0; i < painter->set->blended_count; i++) {
        struct item *item = order[i];
        mat4 matrix;
        vec3 center;
        placement_draw_matrix(item->placement, item->draw, matrix);
        glm_mat4_mulv3(matrix, (float *)item->draw->center, 1, center);
        glm_mat4_mulv3((vec4 *)painter->view->world_to_clip, center, 1, center);
        item->depth = center[2];

        uint32_t at = i;
        for (; at > 0 && (order[at - 1]->depth < item->depth ||
                          (order[at - 1]->depth == item->depth && order[at - 1] > item));
             at--)
            order[at] = order[at - 1];
        order[at] = item;
    }
}

static void painter_begin(const struct painter *painter)
{
    // Among equals the later wins, as on paper.
    glDepthFunc(GL_LEQUAL);
    if (painter->set->needs_depth)
        glEnable(GL_DEPTH_TEST);
}

static void painter_end(struct painter *painter)
{
    painter_enable_attributes(painter, 0);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND);
}

void painter_draw_objects(struct painter *painter)
{
    const struct set *set = painter->set;
    painter_begin(painter);
    for (const struct item *item = set->items; item < set->items + set->item_count; item++) {
        if (!(item->features & FEATURE_BLEND))
            painter_draw_item(painter, item, PASS_OPAQUE);
        else if (painter_splits(painter, item))
            painter_draw_item(painter, item, PASS_SOLID_PARTS);
    }
    painter_sort_blended(painter);
    for (uint32_t i = 0; i < set->blended_count; i++)
        painter_draw_item(painter, set->blended[i], PASS_BLENDED);
    painter_end(painter);
}

void painter_draw_one(struct painter *painter, const struct item *item)
{
    painter_begin(painter);
    painter_draw_item(painter, item, item->features & FEATURE_BLEND ? PASS_BLENDED : PASS_OPAQUE);
    painter_end(painter);
}
