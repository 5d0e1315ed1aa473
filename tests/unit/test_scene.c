// What objects and cameras become in a show.
#include "unit.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "loading.h"

#define CUBE "[object]\nshape = cube\n"

static struct show *show;

static void load(const char *text)
{
    show_release(show);
    show = load_text(text, strlen(text));
    assert_non_null(show);
}

static int forget(void **state)
{
    (void)state;
    show_release(show);
    return 0;
}

static void expect_vector(const float *vector, float x, float y, float z)
{
    assert_float_equal(vector[0], x, 1e-5);
    assert_float_equal(vector[1], y, 1e-5);
    assert_float_equal(vector[2], z, 1e-5);
}

static const void *attribute_of(uint32_t corner, enum show_slot slot)
{
    const struct show_mesh *mesh = show->meshes;
    const uint16_t *indices = show_bytes(show, mesh->indices);
    size_t vertex = mesh->index_count ? indices[corner] : corner;
    return (const char *)show_bytes(show, mesh->vertices) + vertex * mesh->stride +
           mesh->attributes[slot].offset;
}

static void test_cube_faces(void **state)
{
    (void)state;
    load(CUBE "face_colors = #000 #100 #200 #300 #400 #500");
    assert_true(show->meshes->vertex_count == 24 && show->meshes->index_count == 36);
    assert_true(show->meshes->stride == 16 && show->draws->sides == SHOW_SIDES_CONVEX);
    assert_int_equal(show->materials->flags, 0);
    static const int axes[] = {2, 0, 1, 0, 1, 2};
    for (uint32_t i = 0; i < 36; i++) {
        assert_true(((const float *)attribute_of(i, SHOW_POSITION))[axes[i / 6]] ==
                    (i < 18 ? 1 : -1));
        assert_int_equal(*(const uint8_t *)attribute_of(i, SHOW_COLOR), 0x11 * (i / 6));
    }
}

static void test_range_leaves_faces_their_colors(void **state)
{
    (void)state;
    load(CUBE "face_colors = #000 #100 #200 #300 #400 #500\nfirst = 12\ncount = 12\ndraw = arrays");
    assert_true(show->meshes->vertex_count == 12 && show->meshes->index_count == 0);
    assert_int_equal(show->draws->sides, SHOW_SIDES_BOTH);
    for (uint32_t i = 0; i < 12; i++)
        assert_int_equal(*(const uint8_t *)attribute_of(i, SHOW_COLOR), i < 6 ? 0x22 : 0x33);
}

static void test_shared_corners_are_parted_between_colors(void **state)
{
    (void)state;
    load("[object]\nlayout = xy\nvertices = 0 0, 1 0, 1 1, 0 1\nindices = 0 1 2 3\n"
         "primitive = triangle_fan\nface_colors = #100 #200");
    assert_int_equal(show->meshes->vertex_count, 6);
    for (uint32_t i = 0; i < 6; i++)
        assert_int_equal(*(const uint8_t *)attribute_of(i, SHOW_COLOR), i < 3 ? 0x11 : 0x22);
}

static void test_any_alpha_blends(void **state)
{
    (void)state;
    static const char *const texts[] = {
        CUBE "color = #fffffffe",
        CUBE "face_colors = red #00000080",
        "[object]\nvertices = 0 0 0\nprimitive = points\nvertex_colors = 1 1 1 0.5",
        "[object]\nlayout = xy rgba\nvertices = 0 0 1 1 1 0.5\nprimitive = points",
    };
    for (size_t i = 0; i < LENGTH(texts); i++) {
        load(texts[i]);
        assert_int_equal(show->materials->flags, SHOW_MATERIAL_BLEND);
    }
}

static void test_order_of_placing(void **state)
{
    (void)state;
    // z stands up as y, doubles, turns about x to z, about y to x, and about z to y.
    load("[object]\nvertices = 0 0 1\nprimitive = points\nup_axis = z\nscale = 1 2 3\n"
         "rotation = 90 90 90\nposition = 5 0 0\nspin = 1\nspin_axis = 0 3 4");
    expect_vector(show->objects->base + 8, 0, 2, 0);
    expect_vector(show->objects->spin_axis, 0, 0.6F, 0.8F);
    expect_vector(show->scenes->camera.target, 5, 2, 0);
}

static void test_camera_frames_vertices_not_boxes(void **state)
{
    (void)state;
    load("[object]\nshape = sphere\nposition = 4 0 0\n[object]\nshape = sphere\nscale = 2");
    expect_vector(show->scenes->camera.target, 1.5F, 0, 0);
    assert_float_equal(show->scenes->camera.radius, 3.5, 1e-5);

    load("[camera]\ntarget = 0 0 3\n" CUBE "grid = 3 2 1\nspacing = 4 6 100");
    assert_float_equal(show->scenes->camera.radius, sqrtf(5 * 5 + 4 * 4 + 4 * 4), 1e-5);
}

static void test_grids(void **state)
{
    (void)state;
    load("[object]\nlayout = xy\nvertices = 0 0, 3 0, 3 4, 0 1\nprimitive = triangle_fan\n"
         "scale = 2\ngrid = 2 2 2");
    assert_int_equal(show->meshes->primitive, SHOW_TRIANGLES);
    // Each copy turns about its own origin, from which a corner is 10 away.
    for (int axis = 0; axis < 3; axis++)
        assert_true(show->objects->spacing[axis] > 20 && show->objects->spacing[axis] < 25);
}

static void test_equal_geometry_is_stored_once(void **state)
{
    (void)state;
    load("[scene]\n" CUBE "color = red\n" CUBE "color = blue\nscale = 2\n"
         "[scene]\n" CUBE "grid = 2 2 2\n" CUBE "wireframe = on\n" CUBE "vertex_colors = position");
    static const uint32_t meshes[] = {0, 0, 0, 1, 2};
    assert_int_equal(show->mesh_count, 3);
    for (size_t i = 0; i < LENGTH(meshes); i++)
        assert_int_equal(show->draws[show->objects[i].draws.first].mesh, meshes[i]);
    expect_vector(show->materials[show->draws[1].material].color, 0, 0, 1);
    assert_true(show->scenes[1].camera.radius > 4);
}

static void test_displays(void **state)
{
    (void)state;
    load("[display DSI-1]\nrotate = 270\nmode = 800x480@50\nmax_fps = 25\nscenes = b\n"
         "[display]\nantialias = off\nhours = Tue 01:00-02:00\ntimezone = UTC\n"
         "[scene a]\nbackground = red blue\nduration = 0.5\n[scene b]");
    const struct show_display *display = show_find_display(show, "DSI-1");
    assert_true(display->rotate == 270 && display->width == 800 && display->refresh == 50);
    assert_true(display->max_fps == 25 && display->antialias == SHOW_ANTIALIAS_OFF);
    assert_true(display->entries.count == 1 && show->entries[display->entries.first].scene == 1);
    assert_int_equal(show->periods[display->periods.first].start, 1500);
    assert_string_equal(show_text(show, display->timezone), "UTC");
    assert_int_equal(show_find_display(show, "DP-1")->entries.count, 2);
    expect_vector(show->scenes->bottom, 0, 0, 1);
    assert_true(show->scenes->fade == 0.5F);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_cube_faces),
        cmocka_unit_test(test_range_leaves_faces_their_colors),
        cmocka_unit_test(test_shared_corners_are_parted_between_colors),
        cmocka_unit_test(test_any_alpha_blends),
        cmocka_unit_test(test_order_of_placing),
        cmocka_unit_test(test_camera_frames_vertices_not_boxes),
        cmocka_unit_test(test_grids),
        cmocka_unit_test(test_equal_geometry_is_stored_once),
        cmocka_unit_test(test_displays),
    };
    return cmocka_run_group_tests(tests, NULL, forget);
}
