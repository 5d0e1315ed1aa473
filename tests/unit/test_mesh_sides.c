// The shapes, and the proof that back faces may be skipped.
#include "unit.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#include "load/outline.h"
#include "load/shape.h"

static float *corner(const struct mesh *mesh, uint32_t index)
{
    return mesh->attributes[SHOW_POSITION] +
           3 * (size_t)(mesh->indices ? mesh->indices[index] : index);
}

static void face_normal(const struct mesh *mesh, uint32_t first, vec3 normal)
{
    vec3 along, across;
    glm_vec3_sub(corner(mesh, first + 1), corner(mesh, first), along);
    glm_vec3_sub(corner(mesh, first + 2), corner(mesh, first), across);
    glm_vec3_cross(along, across, normal);
}

static float random_unit(void)
{
    return (float)(rand() % 20001 - 10000) / 10000;
}

static void flip_at_random(struct mesh *mesh)
{
    for (uint32_t *at = mesh->indices; at < mesh->indices + mesh->index_count; at += 3)
        if (rand() % 2) {
            uint32_t first = at[0];
            at[0] = at[1];
            at[1] = first;
        }
}

static struct mesh make_mesh(const float *positions, uint32_t vertex_count, const uint32_t *indices,
                             uint32_t index_count)
{
    return (struct mesh){
        .primitive = SHOW_TRIANGLES,
        .vertex_count = vertex_count,
        .attributes = {memory_copy(positions, vertex_count, sizeof(vec3))},
        .components = {3},
        .indices = memory_copy(indices, index_count, sizeof *indices),
        .index_count = index_count,
    };
}

// Two tips joined to a ring of points that goes `laps` times round the y axis.
static struct mesh make_spindle(uint32_t points, float laps, float roughness)
{
    vec3 positions[32] = {{0, 1, 0}, {0, -1, 0}};
    uint32_t indices[30][6];
    for (uint32_t i = 0; i < points; i++) {
        float angle = 2 * GLM_PIf * laps * (float)i / (float)points;
        glm_vec3_copy((vec3){sinf(angle), 0, cosf(angle)}, positions[2 + i]);
        uint32_t next = 2 + (i + 1) % points;
        memcpy(indices[i], (uint32_t[]){0, 2 + i, next, 1, next, 2 + i}, sizeof *indices);
    }
    for (uint32_t i = 0; i < 3 * (points + 2); i++)
        positions[i / 3][i % 3] += roughness * random_unit();
    return make_mesh(*positions, points + 2, *indices, 6 * points);
}

static void expect_sides(struct mesh mesh, enum show_sides sides)
{
    uint32_t *before = memory_copy(mesh.indices, mesh.index_count, sizeof *before);
    assert_int_equal(mesh_prove_sides(&mesh), sides);
    if (sides == SHOW_SIDES_BOTH)
        assert_memory_equal(before, mesh.indices, mesh.index_count * sizeof *before);
    free(before);
    mesh_finish(&mesh);
}

static void test_shapes(void **state)
{
    (void)state;
    static const float volumes[] = {
        8, 4 * GLM_PIf / 3, 2 * GLM_PIf, 2 * GLM_PIf / 3, 2 * GLM_PIf * GLM_PIf * 0.7F * 0.09F, 0};
    for (enum config_shape shape = CONFIG_CUBE; shape <= CONFIG_PLANE; shape++) {
        struct mesh mesh;
        shape_make(&mesh, shape);
        struct box box = box_around(mesh.attributes[SHOW_POSITION], mesh.vertex_count);
        for (int axis = 0; axis < (shape < CONFIG_TORUS ? 3 : 2); axis++)
            assert_true(box.low[axis] == -1 && box.high[axis] == 1);

        float volume = 0;
        for (uint32_t i = 0; i < mesh.index_count; i++) {
            vec3 normal;
            face_normal(&mesh, i - i % 3, normal);
            volume += glm_vec3_dot(normal, corner(&mesh, i)) / 18;
            glm_vec3_normalize(normal);
            float *given = mesh.attributes[SHOW_NORMAL] + 3 * (size_t)mesh.indices[i];
            assert_true(glm_vec3_dot(normal, given) > 0.98F);
        }
        assert_float_equal(volume, volumes[shape], 0.02F * volumes[shape]);
        mesh_finish(&mesh);
    }
}

static void test_convex_shapes_are_rewound(void **state)
{
    (void)state;
    srand(1);
    for (int round = 0; round < 8; round++) {
        struct mesh mesh;
        shape_make(&mesh, (enum config_shape)(round % CONFIG_TORUS));
        flip_at_random(&mesh);
        uint32_t corners = mesh.index_count;
        if (round >= CONFIG_TORUS)
            mesh_make_arrays(&mesh);
        assert_int_equal(mesh_prove_sides(&mesh), SHOW_SIDES_CONVEX);
        assert_int_equal(mesh.indices == NULL, round >= CONFIG_TORUS);
        for (uint32_t i = 0; i < corners; i += 3) {
            vec3 normal;
            face_normal(&mesh, i, normal);
            assert_true(glm_vec3_dot(normal, corner(&mesh, i)) > 0);
        }
        mesh_finish(&mesh);
    }
}

static void test_doubtful_meshes_are_left_alone(void **state)
{
    (void)state;
    struct mesh open = make_spindle(4, 1, 0);
    open.index_count -= 3;
    expect_sides(open, SHOW_SIDES_BOTH);

    static const float points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 2, 2, 1, 1};
    expect_sides(make_mesh(points, 3, (uint32_t[]){0, 1, 2, 0, 2, 1}, 6), SHOW_SIDES_BOTH);
    static const uint32_t projective_plane[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0, 5, 1,
                                                1, 2, 4, 2, 3, 5, 3, 4, 1, 4, 5, 2, 5, 1, 3};
    expect_sides(make_mesh(points, 6, projective_plane, 30), SHOW_SIDES_BOTH);

    struct mesh bow_tie = make_spindle(4, 1, 0);
    glm_vec3_copy((vec3){-2, 0, 2}, corner(&bow_tie, 2));
    expect_sides(bow_tie, SHOW_SIDES_BOTH);

    // Rewinding a room whose normals point inwards would darken it.
    struct mesh room;
    shape_make(&room, CONFIG_CUBE);
    for (uint32_t i = 0; i < 3 * room.vertex_count; i++)
        room.attributes[SHOW_POSITION][i] *= -1;
    expect_sides(room, SHOW_SIDES_BOTH);
}

static void test_closed_is_not_always_convex(void **state)
{
    (void)state;
    expect_sides(make_spindle(5, 1, 0), SHOW_SIDES_CONVEX);
    // A pentagram bends outwards at every edge.
    expect_sides(make_spindle(5, 2, 0), SHOW_SIDES_CLOSED);
    struct mesh dented = make_spindle(8, 1, 0);
    glm_vec3_scale(corner(&dented, 1), 0.5F, corner(&dented, 1));
    expect_sides(dented, SHOW_SIDES_CLOSED);
}

// Checks what was proved by casting a ray from outside.
static void check_ray(const struct mesh *mesh, enum show_sides sides)
{
    vec3 direction = {random_unit(), random_unit(), random_unit()};
    glm_vec3_normalize(direction);
    vec3 origin = {random_unit(), random_unit(), random_unit()};
    glm_vec3_muladds(direction, -10, origin);
    float nearest = INFINITY;
    bool nearest_is_front = true;
    int fronts = 0;
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        float distance;
        vec3 normal;
        face_normal(mesh, i, normal);
        if (!glm_ray_triangle(origin, direction, corner(mesh, i), corner(mesh, i + 1),
                              corner(mesh, i + 2), &distance))
            continue;
        bool front = glm_vec3_dot(normal, direction) < 0;
        fronts += front;
        nearest_is_front = distance < nearest ? front : nearest_is_front;
        nearest = fminf(nearest, distance);
    }
    assert_true(nearest_is_front);
    assert_true(sides != SHOW_SIDES_CONVEX || fronts <= 1);
}

static void test_random_solids_against_rays(void **state)
{
    (void)state;
    srand(2);
    int found[SHOW_SIDES_FRONT] = {0};
    for (int round = 0; round < 600; round++) {
        struct mesh mesh =
            make_spindle((uint32_t)(3 + rand() % 6), (float)(1 + rand() % 2), fabsf(random_unit()));
        flip_at_random(&mesh);
        enum show_sides sides = mesh_prove_sides(&mesh);
        found[sides]++;
        for (int ray = 0; ray < 100 && sides != SHOW_SIDES_BOTH; ray++)
            check_ray(&mesh, sides);
        mesh_finish(&mesh);
    }
    for (size_t i = 0; i < LENGTH(found); i++)
        assert_true(found[i] >= 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_shapes),
        cmocka_unit_test(test_convex_shapes_are_rewound),
        cmocka_unit_test(test_doubtful_meshes_are_left_alone),
        cmocka_unit_test(test_closed_is_not_always_convex),
        cmocka_unit_test(test_random_solids_against_rays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
