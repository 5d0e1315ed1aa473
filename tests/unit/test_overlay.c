// What the loader stores for captions, images and the notice, which no single picture shows.
#include <png.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "base/memory.h"
#include "load/build.h"
#include "load/picture/picture.h"
#include "loading.h"

#define CUBE "[object]\nshape = cube\n"

static const struct show_target one_screen = {{{1280, 720}}, 1, 2048, 64};

static void *png_make(uint32_t width, uint32_t height, const void *pixels, size_t *size)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    *size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *data = memory_allocate(*size, 1);
    assert_true(png_image_write_to_memory(&image, data, size, 0, pixels, 0, NULL));
    return data;
}

// 100 by 50 pixels, clear but for 70 by 20 at (10, 20), whose red is x and whose green is y.
static int logo_make(void)
{
    uint8_t pixels[50][100][4] = {0};
    for (uint8_t y = 20; y < 40; y++)
        for (uint8_t x = 10; x < 80; x++)
            memcpy(pixels[y][x], (uint8_t[]){x, y, 0, 255}, 4);
    size_t size;
    void *data = png_make(100, 50, pixels, &size);
    char path[32];
    int fd = memory_file(data, size, path);
    free(data);
    return fd;
}

// Each %1$d in `format` becomes the descriptor of the logo.
static struct show *show_make(const char *format, struct show_target target, const char *notice)
{
    int logo = logo_make();
    char *text = memory_format(format, logo);
    char path[32];
    int fd = memory_file("", 0, path), config = memory_file(text, strlen(text), path);
    struct build_options options = {.request = {path, target, notice, NULL}, .sources_fd = -1};
    assert_true(build_show(&options, fd));
    struct error error;
    struct show *show = show_open(fd, &error);
    assert_non_null(show);
    free(text);
    close(fd);
    close(config);
    close(logo);
    return show;
}

static void test_an_image_is_trimmed_and_tiled(void **state)
{
    (void)state;
    struct show *show =
        show_make("[image]\nfile = %1$d\n", (struct show_target){{{100, 50}}, 1, 32, 64}, NULL);
    static const struct show_box tiles[] = {{10, 20, 32, 20}, {42, 20, 32, 20}, {74, 20, 6, 20}};
    assert_int_equal(show->overlay_count, LENGTH(tiles));
    for (size_t i = 0; i < LENGTH(tiles); i++) {
        assert_memory_equal(&show->overlays[i].box, &tiles[i], sizeof tiles[i]);
        struct show_blob blob = show->textures[show->overlays[i].texture].pixels;
        const uint8_t *last = (const uint8_t *)show_bytes(show, blob) + blob.size - 4;
        assert_int_equal(last[0], tiles[i].x + tiles[i].width - 1);
        assert_int_equal(last[1], 39);
    }
    show_release(show);
}

static void test_scenes_share_what_is_the_same(void **state)
{
    (void)state;
#define SCENE(words) "[scene]\n" CUBE "[image]\nfile = %1$d\n[text]\ntext = " words "\n"
    struct show *show = show_make(SCENE("One") SCENE("Two") SCENE("One"), one_screen, NULL);
    assert_int_equal(show->overlay_count, 6);
    assert_int_equal(show->texture_count, 3);
    show_release(show);
}

static void test_each_size_has_its_own_pixels(void **state)
{
    (void)state;
    struct show_target target = {{{1920, 1080}, {540, 960}}, 2, 2048, 64};
    struct show *show =
        show_make("[scene]\n" CUBE "[text]\ntext = H\nsize = 10\n[scene]\n" CUBE, target, NULL);
    assert_int_equal(show->scenes[0].layouts.count, 2);
    assert_int_equal(show->scenes[1].layouts.count, 0);
    for (uint32_t i = 0; i < 2; i++) {
        const struct show_layout *layout = &show->layouts[i];
        const struct show_overlay *overlay = &show->overlays[layout->overlays.first];
        assert_int_equal(layout->width, target.sizes[i].width);
        assert_int_equal(show->textures[overlay->texture].height, overlay->box.height);
        // Noto Sans's capitals are 0.714 of the size: 77.1 and 38.6 pixels.
        assert_in_range(overlay->box.height, i ? 38 : 76, i ? 40 : 78);
        assert_true(layout->clear.y + layout->clear.height < overlay->box.y);
    }
    show_release(show);
}

static void test_any_notice_lies_over_every_scene_and_off_its_objects(void **state)
{
    (void)state;
    char flood[20000] = {0};
    for (size_t i = 0; i + 1 < sizeof flood; i++)
        flood[i] = (char)(i % 300 == 0 ? '\n' : i % 255 + 1);
    const char *notices[] = {"vitrine\n192.0.2.7\nvitrine.ini:3: <what> is wrong", flood};
    for (size_t n = 0; n < LENGTH(notices); n++) {
        struct show *show = show_make("[scene]\n" CUBE SCENE("One"), one_screen, notices[n]);
        assert_int_equal(show->layout_count, 2);
        for (uint32_t i = 0; i < 2; i++) {
            const struct show_layout *layout = &show->layouts[i];
            assert_int_equal(layout->overlays.count, i ? 3 : 1);
            struct show_box box =
                show->overlays[layout->overlays.first + layout->overlays.count - 1].box;
            assert_true(box.x >= 36 && box.x + box.width <= 1280 - 36);
            assert_true(box.y >= 36 && box.y + box.height <= 720 - 36);
            if (n == 0)
                assert_true(i ? layout->clear.y > box.y + box.height
                              : layout->clear.y + layout->clear.height < box.y);
        }
        show_release(show);
    }
}

static void test_texture_sides_are_powers_of_two(void **state)
{
    (void)state;
    static const uint32_t cases[][5] = {
        {1, 1, 2048, 1, 1},           {211, 211, 2048, 256, 256}, {1080, 1920, 2048, 1024, 2048},
        {4096, 512, 1024, 1024, 128}, {65535, 1, 3000, 2048, 1},  {8, 8, 0, 1, 1},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct show_size fit =
            texture_fit((struct show_size){cases[i][0], cases[i][1]}, cases[i][2]);
        assert_memory_equal(&fit, &cases[i][3], sizeof fit);
    }
}

static void test_mipmaps_average_light_by_alpha_and_data_plainly(void **state)
{
    (void)state;
    static const uint8_t pixels[] = {255, 255, 0, 255, 0, 255, 0, 255, 0, 0, 200, 0, 0, 0, 200, 0};
    static const uint8_t levels[2][12] = {
        {128, 255, 0, 255, 0, 0, 200, 0, 64, 128, 100, 128},
        {188, 255, 0, 255, 0, 0, 200, 0, 188, 255, 0, 128}, // 188 is half of white's light
    };
    size_t size;
    void *data = png_make(4, 1, pixels, &size);
    char path[32];
    int fd = memory_file("", 0, path);
    struct load load = {show_writer_create(fd), one_screen, NULL, textures_create(), NULL};
    const struct texture_file files[] = {
        {data, size, 4, false},
        {data, size - 20, 4, true},
        {data, size, 4, true},
        {data, size, 8, true},
    };
    texture_prepare_files(&load, files, LENGTH(files));

    struct error error;
    struct texture_result result;
    for (uint32_t srgb = 0; srgb < 2; srgb++) {
        assert_true(texture_add_file(&load, data, size, 4, srgb, &result, &error));
        assert_true(result.index == srgb && result.translucent);
        const struct show_texture *texture = show_get_texture(load.writer, result.index);
        uint8_t stored[28];
        assert_true(texture->levels == 3 && texture->pixels.size == sizeof stored);
        assert_int_equal(pread(fd, stored, sizeof stored, texture->pixels.offset), sizeof stored);
        assert_memory_equal(stored, pixels, 16);
        assert_memory_equal(stored + 16, levels[srgb], 12);
    }
    assert_false(texture_add_file(&load, data, size - 20, 4, true, &result, &error));
    assert_int_equal(show_next_texture(load.writer), 2);
    textures_destroy(load.textures);
    show_writer_destroy(load.writer);
    close(fd);
    free(data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_an_image_is_trimmed_and_tiled),
        cmocka_unit_test(test_scenes_share_what_is_the_same),
        cmocka_unit_test(test_each_size_has_its_own_pixels),
        cmocka_unit_test(test_any_notice_lies_over_every_scene_and_off_its_objects),
        cmocka_unit_test(test_texture_sides_are_powers_of_two),
        cmocka_unit_test(test_mipmaps_average_light_by_alpha_and_data_plainly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
