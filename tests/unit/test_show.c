// A show comes back as it was written, and a damaged one is refused.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#include "base/memory.h"
#include "show/show.h"
#include "show/writer.h"

// A show of one triangle, with the numbers that a case gets wrong.
struct recipe {
    uint16_t last_index;
    uint32_t extra_vertices, mesh, node, extra_objects, scene;
    const char *fault;
};

static int recipe_write(struct recipe recipe)
{
    int fd = memfd_create("show", 0);
    struct show_writer *writer = show_writer_create(fd);
    const float vertices[9] = {1, 2, 3};
    const uint16_t indices[] = {2, 1, recipe.last_index};
    struct show_mesh mesh = {
        .primitive = SHOW_TRIANGLES,
        .vertex_count = 3 + recipe.extra_vertices,
        .stride = 12,
        .index_count = 3,
        .attributes[SHOW_POSITION] = {SHOW_FLOAT, 3, 0},
    };
    mesh.indices = show_add_bytes(writer, indices, sizeof indices);
    mesh.vertices = show_add_bytes(writer, vertices, sizeof vertices);
    show_add_mesh(writer, &mesh);
    struct show_material material = {0};
    for (int role = 0; role < SHOW_MAPS; role++)
        material.maps[role].texture = SHOW_NONE;
    show_add_material(writer, &material);
    show_add_draw(writer, &(struct show_draw){.mesh = recipe.mesh, .node = recipe.node - 1});
    show_add_object(writer, &(struct show_object){{0, 1}, SHOW_NONE, .grid = {1, 1, 1}});
    show_add_scene(writer,
                   &(struct show_scene){.duration = 1, .objects = {0, 1 + recipe.extra_objects}});
    show_add_entry(writer, &(struct show_entry){recipe.scene});
    struct show_display display = {.entries = {0, 1}};
    show_add_display(writer, &display);
    display.name = show_add_text(writer, "HDMI-A-1");
    show_add_display(writer, &display);

    struct error error;
    assert_true(show_writer_finish(writer, &error));
    show_writer_destroy(writer);
    return fd;
}

static void test_show_comes_back_as_written(void **state)
{
    int fd = recipe_write((struct recipe){0});
    struct error error;
    struct show *show = show_open(fd, &error);
    close(fd);
    assert_non_null(show);
    assert_memory_equal(show_bytes(show, show->meshes[0].vertices), ((float[]){1, 2, 3}), 12);
    assert_ptr_equal(show_find_display(show, "hdmi-a-1"), &show->displays[1]);
    assert_ptr_equal(show_find_display(show, "DP-1"), &show->displays[0]);
    show_release(show);
    (void)state;
}

static void test_reference_to_nothing_is_refused(void **state)
{
    static const struct recipe recipes[] = {
        {.last_index = 3, .fault = "bad mesh"},     {.extra_vertices = 1, .fault = "bad mesh"},
        {.mesh = 1, .fault = "bad draw"},           {.node = 1, .fault = "bad use of a draw"},
        {.extra_objects = 1, .fault = "bad scene"}, {.scene = 1, .fault = "bad entry"},
    };
    for (size_t i = 0; i < LENGTH(recipes); i++) {
        int fd = recipe_write(recipes[i]);
        struct error error;
        assert_null(show_open(fd, &error));
        assert_non_null(strstr(error.text, recipes[i].fault));
        close(fd);
    }
    (void)state;
}

static void test_any_changed_byte_or_cut_is_refused(void **state)
{
    int fd = recipe_write((struct recipe){0});
    struct error error;
    for (off_t at = lseek(fd, 0, SEEK_END) - 1; at >= 0; at--) {
        uint8_t byte = 0;
        assert_int_equal(pread(fd, &byte, 1, at), 1);
        assert_int_equal(pwrite(fd, &(uint8_t){byte ^ 1U}, 1, at), 1);
        assert_null(show_open(fd, &error));
        assert_int_equal(pwrite(fd, &byte, 1, at), 1);
    }
    for (off_t size = lseek(fd, 0, SEEK_END) - 1; size >= 0; size--) {
        assert_int_equal(ftruncate(fd, size), 0);
        assert_null(show_open(fd, &error));
    }
    close(fd);
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_show_comes_back_as_written),
        cmocka_unit_test(test_reference_to_nothing_is_refused),
        cmocka_unit_test(test_any_changed_byte_or_cut_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
