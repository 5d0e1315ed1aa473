// Meshes on their way into a show, and outlines.
#include "unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "load/outline.h"
#include "load/shape.h"
#include "loading.h"

// Each vertex's x is its number.
static struct mesh make_numbered(enum show_primitive primitive, uint32_t count)
{
    struct mesh mesh = {.primitive = primitive, .vertex_count = count, .components = {3}};
    mesh.attributes[SHOW_POSITION] = memory_allocate(count, sizeof(float[3]));
    for (size_t i = 0; i < count; i++)
        mesh.attributes[SHOW_POSITION][3 * i] = (float)i;
    return mesh;
}

static struct show *write_alone(struct mesh *mesh, const enum show_type types[SHOW_SLOTS])
{
    char path[32];
    int fd = memory_file("", 0, path);
    struct show_writer *writer = show_writer_create(fd);
    show_add_scene(writer, &(struct show_scene){.duration = 1});
    show_add_entry(writer, &(struct show_entry){0});
    show_add_display(writer, &(struct show_display){.entries = {0, 1}});
    struct show_range range = mesh_write(mesh, types, writer);
    struct error error;
    assert_true(show_writer_finish(writer, &error));
    struct show *show = show_open(fd, &error);
    assert_non_null(show);
    assert_int_equal(range.count, show->mesh_count);
    show_writer_destroy(writer);
    close(fd);
    return show;
}

static void test_lists(void **state)
{
    (void)state;
    static const struct {
        enum show_primitive from, to;
        uint32_t count, indices[10];
    } cases[] = {
        {SHOW_POINTS, SHOW_POINTS, 5, {0, 1, 2, 3, 4}},
        {SHOW_LINES, SHOW_LINES, 4, {0, 1, 2, 3}},
        {SHOW_LINE_STRIP, SHOW_LINES, 8, {0, 1, 1, 2, 2, 3, 3, 4}},
        {SHOW_LINE_LOOP, SHOW_LINES, 10, {0, 1, 1, 2, 2, 3, 3, 4, 4, 0}},
        {SHOW_TRIANGLES, SHOW_TRIANGLES, 3, {0, 1, 2}},
        {SHOW_TRIANGLE_STRIP, SHOW_TRIANGLES, 9, {0, 1, 2, 2, 1, 3, 2, 3, 4}},
        {SHOW_TRIANGLE_FAN, SHOW_TRIANGLES, 9, {0, 1, 2, 0, 2, 3, 0, 3, 4}},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct mesh mesh = make_numbered(cases[i].from, 5);
        mesh_make_list(&mesh);
        assert_int_equal(mesh.primitive, cases[i].to);
        assert_int_equal(mesh.index_count, cases[i].count);
        assert_memory_equal(mesh.indices, cases[i].indices, cases[i].count * sizeof(uint32_t));
        mesh_finish(&mesh);
    }
}

static void test_wireframe_has_each_edge_once(void **state)
{
    (void)state;
    struct mesh mesh;
    shape_make(&mesh, CONFIG_CUBE);
    mesh_make_wireframe(&mesh);
    assert_int_equal(mesh.primitive, SHOW_LINES);
    assert_int_equal(mesh.index_count, 2 * (12 + 6));
    mesh_finish(&mesh);
}

// The parts, drawn in turn, must visit the vertices `expected`, with their morph offsets.
static void expect_corners(const struct show *show, const uint32_t *expected, uint32_t count)
{
    uint32_t done = 0;
    for (const struct show_mesh *part = show->meshes; part < show->meshes + show->mesh_count;
         part++) {
        const float(*positions)[3] = show_bytes(show, part->vertices);
        const float(*offsets)[3] = show_bytes(show, show->morphs[part->morphs.first].positions);
        const uint16_t *indices = show_bytes(show, part->indices);
        uint32_t corners = part->index_count ? part->index_count : part->vertex_count;
        assert_true(mesh_is_list(part->primitive) && corners % mesh_corners(part->primitive) == 0);
        assert_in_range(corners, 1, count - done);
        for (uint32_t i = 0; i < corners; i++) {
            uint32_t vertex = part->index_count ? indices[i] : i;
            float wanted = (float)expected[done++];
            assert_true(positions[vertex][0] == wanted && offsets[vertex][0] == wanted);
        }
    }
    assert_int_equal(done, count);
}

static void test_large_meshes_are_split(void **state)
{
    (void)state;
    srand(1);
    for (int round = 0; round < 14; round++) {
        uint32_t count = round % 2 ? 140004 : 65538;
        struct mesh mesh = make_numbered((enum show_primitive)(round / 2), count);
        mesh.morph_count = 1;
        mesh.morphs = memory_allocate(1, sizeof *mesh.morphs);
        mesh.morphs->positions =
            memory_copy(mesh.attributes[SHOW_POSITION], count, sizeof(float[3]));
        struct mesh listed = make_numbered(mesh.primitive, count);
        if (round % 2) {
            mesh_make_indexed(&listed);
            for (uint32_t i = 0; i < count; i++)
                listed.indices[i] = (uint32_t)rand() % count;
            mesh_set_indices(&mesh, memory_copy(listed.indices, count, sizeof(uint32_t)), count);
        }
        mesh_make_list(&listed);

        struct show *show = write_alone(&mesh, (enum show_type[SHOW_SLOTS]){0});
        assert_true(show->mesh_count > 1);
        expect_corners(show, listed.indices, listed.index_count);
        show_release(show);
        mesh_finish(&listed);
        mesh_finish(&mesh);
    }
}

static void test_attributes_are_packed(void **state)
{
    (void)state;
    static const float values[SHOW_SLOTS][4] = {
        {-1, 0, 1}, {-1, 0.5F, 1}, {0, 0.2F, 1, 1}, {0.5F, 1}, [SHOW_JOINTS] = {0, 3, 31, 200}};
    struct mesh mesh = {.vertex_count = 1, .components = {3, 3, 4, 2, [SHOW_JOINTS] = 4}};
    for (int slot = 0; slot < SHOW_SLOTS; slot++)
        if (mesh.components[slot])
            mesh.attributes[slot] = memory_copy(values[slot], 4, sizeof(float));
    struct show *show =
        write_alone(&mesh, (enum show_type[SHOW_SLOTS]){SHOW_SNORM16, SHOW_SNORM8, SHOW_UNORM8,
                                                        SHOW_UNORM16, [SHOW_JOINTS] = SHOW_UINT8});
    const struct {
        int16_t position[4];
        int8_t normal[4];
        uint8_t color[4];
        uint16_t uv[2];
        uint8_t joints[4];
    } packed = {
        {-32767, 0, 32767}, {-127, 64, 127}, {0, 51, 255, 255}, {32768, 65535}, {0, 3, 31, 200}};
    assert_int_equal(show->meshes->stride, sizeof packed);
    assert_memory_equal(show_bytes(show, show->meshes->vertices), &packed, sizeof packed);
    show_release(show);
    mesh_finish(&mesh);
}

static float support(const float *points, size_t count, const float direction[3])
{
    float farthest = -INFINITY;
    for (const float *at = points; at < points + 3 * count; at += 3)
        farthest =
            fmaxf(farthest, at[0] * direction[0] + at[1] * direction[1] + at[2] * direction[2]);
    return farthest;
}

static void test_outline_reaches_as_far_as_the_points(void **state)
{
    (void)state;
    srand(2);
    for (enum config_shape shape = CONFIG_SPHERE; shape <= CONFIG_TORUS; shape++) {
        struct mesh mesh;
        shape_make(&mesh, shape);
        float outline[OUTLINE_POINTS][3];
        size_t count = outline_pick(mesh.attributes[SHOW_POSITION], mesh.vertex_count, outline);
        for (int i = 0; i < 200; i++) {
            float y = (float)(rand() % 201 - 100) / 100;
            float angle = (float)(rand() % 628) / 100;
            float direction[] = {sqrtf(1 - y * y) * cosf(angle), y, sqrtf(1 - y * y) * sinf(angle)};
            assert_float_equal(
                support(*outline, count, direction),
                support(mesh.attributes[SHOW_POSITION], mesh.vertex_count, direction), 0.04);
        }
        mesh_finish(&mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_lists),
        cmocka_unit_test(test_wireframe_has_each_edge_once),
        cmocka_unit_test(test_large_meshes_are_split),
        cmocka_unit_test(test_attributes_are_packed),
        cmocka_unit_test(test_outline_reaches_as_far_as_the_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
