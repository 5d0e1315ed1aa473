#include "load/model/deform.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#include "load/model/shading.h"

bool deform_applies(const struct mesh *mesh)
{
    return mesh->morph_count > 0 || mesh->attributes[SHOW_JOINTS];
}

static void vertex_matrix(const struct mesh *mesh, size_t vertex, mat4 *matrices, mat4 result)
{
    if (!mesh->attributes[SHOW_JOINTS]) {
        glm_mat4_copy(matrices[0], result);
        return;
    }
    glm_mat4_zero(result);
    for (size_t k = 4 * vertex; k < 4 * vertex + 4; k++)
        for (int column = 0; column < 4 && mesh->attributes[SHOW_WEIGHTS][k] > 0; column++)
            glm_vec4_muladds(matrices[(size_t)mesh->attributes[SHOW_JOINTS][k]][column],
                             mesh->attributes[SHOW_WEIGHTS][k], result[column]);
}

void deform_vertex(const struct mesh *mesh, uint32_t vertex, const float *weights, mat4 *matrices,
                   float result[3])
{
    glm_vec3_copy(mesh->attributes[SHOW_POSITION] + 3 * (size_t)vertex, result);
    for (uint32_t i = 0; i < mesh->morph_count; i++)
        if (weights[i] != 0 && mesh->morphs[i].positions)
            glm_vec3_muladds(mesh->morphs[i].positions + 3 * (size_t)vertex, weights[i], result);
    mat4 matrix;
    vertex_matrix(mesh, vertex, matrices, matrix);
    glm_mat4_mulv3(matrix, result, 1, result);
}

static void add_offsets(float *values, float *offsets, float weight, size_t count)
{
    for (size_t i = 0; values && offsets && weight != 0 && i < 3 * count; i++)
        values[i] += weight * offsets[i];
    free(offsets);
}

void deform_morph(struct mesh *mesh, const float *weights)
{
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        add_offsets(mesh->attributes[SHOW_POSITION], mesh->morphs[i].positions, weights[i],
                    mesh->vertex_count);
        add_offsets(mesh->attributes[SHOW_NORMAL], mesh->morphs[i].normals, weights[i],
                    mesh->vertex_count);
    }
    free(mesh->morphs);
    mesh->morphs = NULL;
    mesh->morph_count = 0;
}

// What a matrix does to directions. The cofactors turn normals even where it flattens an axis.
struct turning {
    mat3 along, across;
    bool mirrors;
};

static void find_turning(mat4 matrix, struct turning *turning)
{
    float scale = deform_largest_scale(matrix);
    glm_mat4_pick3(matrix, turning->along);
    glm_mat3_scale(turning->along, scale > 1e-30F ? 1 / scale : 1);
    for (int k = 0; k < 3; k++)
        glm_vec3_cross(turning->along[(k + 1) % 3], turning->along[(k + 2) % 3],
                       turning->across[k]);
    turning->mirrors = glm_vec3_dot(turning->along[0], turning->across[0]) < 0;
    glm_mat3_scale(turning->across, turning->mirrors ? -1 : 1);
}

static void turn(mat3 matrix, float *direction)
{
    vec3 turned;
    glm_mat3_mulv(matrix, direction, turned);
    if (!isfinite(turned[0] + turned[1] + turned[2]) || !shading_normalize(turned))
        glm_vec3_copy((vec3){0, 1, 0}, turned);
    glm_vec3_copy(turned, direction);
}

void deform_place(struct mesh *mesh, mat4 *matrices)
{
    mat4 matrix;
    struct turning turning = {0};
    size_t mirrored = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        if (i == 0 || mesh->attributes[SHOW_JOINTS]) {
            vertex_matrix(mesh, i, matrices, matrix);
            find_turning(matrix, &turning);
        }
        float *position = mesh->attributes[SHOW_POSITION] + 3 * i;
        glm_mat4_mulv3(matrix, position, 1, position);
        if (mesh->attributes[SHOW_NORMAL])
            turn(turning.across, mesh->attributes[SHOW_NORMAL] + 3 * i);
        if (mesh->attributes[SHOW_TANGENT]) {
            turn(turning.along, mesh->attributes[SHOW_TANGENT] + 4 * i);
            mesh->attributes[SHOW_TANGENT][4 * i + 3] *= turning.mirrors ? -1 : 1;
        }
        mirrored += turning.mirrors;
    }
    bool flip = mesh->primitive == SHOW_TRIANGLES && mirrored > mesh->vertex_count / 2;
    for (uint32_t i = 0; flip && i < mesh->index_count; i += 3) {
        uint32_t first = mesh->indices[i];
        mesh->indices[i] = mesh->indices[i + 1];
        mesh->indices[i + 1] = first;
    }
    mesh_drop(mesh, SHOW_JOINTS);
    mesh_drop(mesh, SHOW_WEIGHTS);
}

void deform_box(const struct box *box, mat4 matrix, struct box *result)
{
    for (int corner = 0; corner < 8 && box->low[0] <= box->high[0]; corner++) {
        vec3 point;
        for (int k = 0; k < 3; k++)
            point[k] = corner >> k & 1 ? box->high[k] : box->low[k];
        glm_mat4_mulv3(matrix, point, 1, point);
        box_add(result, point);
    }
}

float deform_largest_scale(mat4 matrix)
{
    float scale = 0;
    for (int k = 0; k < 3; k++)
        scale = fmaxf(scale, hypotf(hypotf(matrix[k][0], matrix[k][1]), matrix[k][2]));
    return scale;
}
