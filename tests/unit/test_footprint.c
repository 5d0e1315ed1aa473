// An object's area holds every vertex of a moving model, wherever its clip takes it.
#include <stdlib.h>

#include "play/footprint.h"
#include "unit.h"

// One vertex at a corner of its boxes, moved by a morph and shared between two joints.
static const float vertex[3] = {0.1F, 0.1F, 0};
static const float offset[3] = {0.2F, -0.1F, 0};

static float chance(unsigned *seed)
{
    return (float)(rand_r(seed) % 2001) / 1000 - 1;
}

static void test_area_holds_a_skinned_and_morphed_vertex(void **state)
{
    const struct show_bounds box = {{0, 0, 0}, {0.1F, 0.1F, 0}};
    struct show_joint joints[] = {{.node = 0, .bounds = box}, {.node = 1, .bounds = box}};
    const struct show show = {
        .scenes = &(struct show_scene){.camera.projection = SHOW_PROJECTION_NONE},
        .draws = &(struct show_draw){.joints = {0, 2}},
        .meshes = &(struct show_mesh){.morphs = {0, 1}},
        .morphs = &(struct show_morph){.bounds = {{0, -0.1F, 0}, {0.2F, 0, 0}}},
        .joints = joints,
    };
    const struct show_object object = {.draws = {0, 1}, .grid = {1, 1, 1}};
    struct view view;
    view_init(&view, &show, 0, (struct show_size){1000, 1000}, &(struct frame){0});

    unsigned seed = 1;
    for (int round = 0; round < 1000; round++) {
        mat4 nodes[2];
        float weight = chance(&seed);
        float share = fabsf(chance(&seed));
        vec3 result = {0};
        for (int i = 0; i < 2; i++) {
            glm_mat4_identity((vec4 *)joints[i].bind);
            glm_translate_make(nodes[i], (vec3){chance(&seed) / 10, chance(&seed) / 10, 0});
            glm_rotate_z(nodes[i], 3 * chance(&seed), nodes[i]);
            vec3 moved = {vertex[0] + weight * offset[0], vertex[1] + weight * offset[1], 0};
            glm_mat4_mulv3(nodes[i], moved, 1, moved);
            glm_vec3_muladds(moved, i ? share : 1 - share, result);
        }
        struct placement placement = {.object = &object,
                                      .matrix = GLM_MAT4_IDENTITY_INIT,
                                      .margin = 1,
                                      .node_matrices = nodes,
                                      .weights = &weight};
        footprint_measure(&placement, &show, &view);
        assert_in_range(500 + 500 * result[0], placement.area.left, placement.area.right);
        assert_in_range(500 - 500 * result[1], placement.area.top, placement.area.bottom);
        assert_in_range(rectangle_area(placement.area), 1, 1000 * 1000 / 4);
    }
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_area_holds_a_skinned_and_morphed_vertex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
