#include "render/skin.h"

#include <string.h>

#include "base/memory.h"

static float component_read(const void *data, enum show_type type, uint32_t i)
{
    switch (type) {
    case SHOW_SNORM8:
        return (float)((const int8_t *)data)[i] * (1.0F / INT8_MAX);
    case SHOW_UNORM8:
        return (float)((const uint8_t *)data)[i] * (1.0F / UINT8_MAX);
    case SHOW_SNORM16:
        return (float)((const int16_t *)data)[i] * (1.0F / INT16_MAX);
    case SHOW_UNORM16:
        return (float)((const uint16_t *)data)[i] * (1.0F / UINT16_MAX);
    case SHOW_UINT8:
        return ((const uint8_t *)data)[i];
    default:
        return ((const float *)data)[i];
    }
}

// Components that the mesh lacks are those of (0, 0, 0, 1), as in GL.
static void attribute_read(const struct show_attribute *attribute, const uint8_t *vertex,
                           vec4 value)
{
    glm_vec4_copy((vec4){0, 0, 0, 1}, value);
    for (uint32_t i = 0; i < attribute->components; i++)
        value[i] = component_read(vertex + attribute->offset, attribute->type, i);
}

static void joints_blend(const struct skin_palette *palette, const vec4 joints, const vec4 weights,
                         vec4 rows[3])
{
    memset(rows, 0, sizeof(vec4[3]));
    for (int i = 0; i < 4; i++) {
        if (weights[i] == 0 || !(joints[i] >= 0 && joints[i] < SHOW_DRAW_JOINTS))
            continue;
        for (int row = 0; row < 3; row++)
            glm_vec4_muladds((float *)palette->rows[(int)joints[i]][row], weights[i], rows[row]);
    }
}

void skin_pose(const struct show_mesh *mesh, const uint8_t *vertices,
               const struct skin_palette *palette, struct skin_vertex *posed)
{
    static const enum show_slot slots[] = {SHOW_POSITION, SHOW_NORMAL, SHOW_TANGENT, SHOW_JOINTS,
                                           SHOW_WEIGHTS};
    for (uint32_t i = 0; i < mesh->vertex_count; i++, vertices += mesh->stride, posed++) {
        vec4 values[SHOW_SLOTS];
        for (size_t j = 0; j < LENGTH(slots); j++)
            attribute_read(&mesh->attributes[slots[j]], vertices, values[slots[j]]);
        vec4 rows[3];
        joints_blend(palette, values[SHOW_JOINTS], values[SHOW_WEIGHTS], rows);
        for (int axis = 0; axis < 3; axis++) {
            posed->position[axis] = glm_vec4_dot(rows[axis], values[SHOW_POSITION]);
            posed->normal[axis] = glm_vec3_dot(rows[axis], values[SHOW_NORMAL]);
            posed->tangent[axis] = glm_vec3_dot(rows[axis], values[SHOW_TANGENT]);
        }
        posed->tangent[3] = values[SHOW_TANGENT][3];
    }
}
