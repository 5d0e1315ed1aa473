// The values that config text gives. tests/load has the errors.
#include "unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/config.h"

static struct config config;

static int forget(void **state)
{
    (void)state;
    config_finish(&config);
    return 0;
}

static const struct config_scene *read_scene(const char *before, const char *text)
{
    config_finish(&config);
    struct report report = {.path = "test"};
    char *whole = memory_format("%s%s", before, text);
    if (!config_read(&config, whole, strlen(whole), &report))
        fail_msg("%s", report_format(&report));
    report_finish(&report);
    free(whole);
    return config.scenes.items[0];
}

static void test_defaults(void **state)
{
    (void)state;
    const struct config_scene *scene = read_scene("", "[object]\nshape = cube\n[text]\ntext = a");
    assert_memory_equal(scene->background.values,
                        ((float[]){0x20 / 255.0F, 0x24 / 255.0F, 0x28 / 255.0F, 1}), 16);
    assert_true(scene->duration.value == 20 && scene->fade.value == 1);
    assert_true(scene->camera->fov.value == 30 && scene->camera->touch.value);
    const struct config_object *object = scene->objects.items[0];
    assert_memory_equal(object->color.value, ((float[]){1, 1, 1, 1}), 16);
    assert_memory_equal(object->spin_axis.value, ((float[]){0, 1, 0}), 12);
    assert_true(object->spin.value == 0 && object->primitive.value == CONFIG_TRIANGLES);
    assert_int_equal(scene->texts.items[0]->anchor.value, CONFIG_BOTTOM);
}

static void test_colors(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        float bytes[4];
    } cases[] = {
        {"#f80", {255, 136, 0, 255}},
        {"#0A0b0C", {10, 11, 12, 255}},
        {"#01020380", {1, 2, 3, 128}},
        {"RebeccaPurple", {102, 51, 153, 255}},
        {"green", {0, 128, 0, 255}},
        {"greenyellow", {173, 255, 47, 255}},
        {"transparent", {0, 0, 0, 0}},
        {"rgb(1,2,3)", {1, 2, 3, 255}},
        {"RGB( 1 2 3 / 20% )", {1, 2, 3, 51}},
        {"rgba(100%, 0%, 20%, 0.4)", {255, 0, 51, 102}},
        {"'#fff' ; quoted", {255, 255, 255, 255}},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const struct config_scene *scene =
            read_scene("[object]\nshape=cube\ncolor=", cases[i].text);
        for (int channel = 0; channel < 4; channel++)
            assert_float_equal(scene->objects.items[0]->color.value[channel] * 255,
                               cases[i].bytes[channel], 1e-3);
    }
}

static void test_text_is_literal(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\"Hi\" ; no # comment", "\"Hi\" ; no # comment"},
        {"One\r\n\r\n  Two\r\n\r\n\r\nsize = 5", "One\n\nTwo"},
        {"\n\n  #1 seller\n  ; still text\n; a comment\n  end", "#1 seller\n; still text\nend"},
        {"Car\n  model = T\n  [1908]\n  size = 5", "Car\nmodel = T\n[1908]"},
        {"Car\n  [object]\n  shape = cube", "Car"},
        {"<b>&amp;%s\\n", "<b>&amp;%s\\n"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_string_equal(read_scene("[text]\ntext = ", cases[i][0])->texts.items[0]->text.value,
                            cases[i][1]);
}

static void test_file_names_keep_marks(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"part#2;a.glb ; comment", "part#2;a.glb"},
        {"\"a ; b # c.glb\" # comment", "a ; b # c.glb"},
        {"Tom's colour.glb", "Tom's colour.glb"},
        {"“a=b.glb”", "a=b.glb"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_string_equal(
            read_scene("[object]\nmodel = ", cases[i][0])->objects.items[0]->model.value,
            cases[i][1]);
}

static void test_durations(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        float seconds;
    } cases[] = {{"7.5", 7.5F}, {"90s", 90}, {"2min", 120}, {"1.5 MIN", 90}, {"1h", 3600}};
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_float_equal(
            read_scene("[scene]\nbackground=red\nduration=", cases[i].text)->duration.value,
            cases[i].seconds, 0);
}

static void test_hours(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"Mon-Tue 09:00-18:00, Sat 10:00-14:30", "540-1080 1980-2520 7800-8070 "},
        {"sun 22:00 – 02:00", "9960-10200 "},
        {"Sunday-Monday 00:00-24:00", "0-1440 8640-10080 "},
        {"Mon, Wed 08:00-09:00, 10:00-11:00", "480-540 3360-3420 600-660 3480-3540 "},
        {"Tue 01:00-02:00\n  Thu 01:00-02:00,", "1500-1560 4380-4440 "},
        {"00:00-00:01", "0-1 1440-1441 2880-2881 4320-4321 5760-5761 7200-7201 8640-8641 "},
        {"always", ""},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        read_scene("[scene]\nbackground=red\n[display]\nhours=", cases[i][0]);
        const struct setting_hours *hours = &config.displays.items[0]->hours;
        char text[200] = "";
        for (size_t j = 0; j < hours->count; j++)
            sprintf(text + strlen(text), "%u-%u ", hours->periods[j].start, hours->periods[j].end);
        assert_string_equal(text, cases[i][1]);
    }
}

static void test_displays_inherit(void **state)
{
    (void)state;
    read_scene("[scene Main hall]\nbackground=red\n[scene a]\n[scene b]\n",
               "[display HDMI-A-1]\nrotate=0\nscenes=b a B, main hall\nhours=always\n"
               "[display DSI-1]\nmode=800X480@59.94\n"
               "[display DP-1]\nscenes=all\n"
               "[display]\nrotate=270\nscenes=\"Main hall\" b\nhours=Mon 09:00-10:00\n");
    struct config_display **displays = config.displays.items;
    assert_int_equal(config.displays.count, 4);
    assert_string_equal(displays[0]->section.name, "");
    assert_true(displays[1]->rotate.value == 0 && displays[1]->hours.count == 0);
    assert_true(displays[2]->rotate.value == 3 && displays[2]->hours.count == 1);
    assert_true(displays[2]->mode.height == 480 && displays[2]->mode.refresh == 59.94F);
    static const uint32_t playlists[][5] = {{2, 0, 2}, {4, 2, 1, 2, 0}, {2, 0, 2}, {3, 0, 1, 2}};
    for (size_t i = 0; i < LENGTH(playlists); i++) {
        assert_int_equal(displays[i]->playlist.count, playlists[i][0]);
        assert_memory_equal(displays[i]->playlist.items, playlists[i] + 1,
                            playlists[i][0] * sizeof(uint32_t));
    }
}

// However a list is laid out, it gives back its numbers, and each knows its line.
static void test_random_lists(void **state)
{
    (void)state;
    static const char *const gaps[] = {
        " ",         ", ", " ,", "\t", "\xc2\xa0", ",\r\n ", " ; 1 2\n\t", "\n\n# 3\n  ; 4\n  ",
        " # 5,6\n ",
    };
    srand(1);
    for (int round = 0; round < 200; round++) {
        float numbers[60];
        unsigned lines[LENGTH(numbers)];
        char text[4096] = "";
        unsigned line = 2;
        for (size_t i = 0; i < LENGTH(numbers); i++) {
            numbers[i] = ldexpf((float)(rand() % 200001 - 100000), rand() % 50 - 40);
            lines[i] = line;
            const char *gap = gaps[(size_t)rand() % LENGTH(gaps)];
            sprintf(text + strlen(text), rand() % 2 ? "%.9g%s" : "%+.9E%s", numbers[i], gap);
            for (; *gap; gap++)
                line += *gap == '\n';
        }
        const struct setting_numbers *list =
            &read_scene("[object]\nvertices = ", text)->objects.items[0]->vertices;
        assert_int_equal(list->count, LENGTH(numbers));
        assert_memory_equal(list->values, numbers, sizeof numbers);
        for (size_t i = 0; i < LENGTH(numbers); i++)
            assert_int_equal(numbers_line(list, i), lines[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_defaults),         cmocka_unit_test(test_colors),
        cmocka_unit_test(test_text_is_literal),  cmocka_unit_test(test_file_names_keep_marks),
        cmocka_unit_test(test_durations),        cmocka_unit_test(test_hours),
        cmocka_unit_test(test_displays_inherit), cmocka_unit_test(test_random_lists),
    };
    return cmocka_run_group_tests(tests, NULL, forget);
}
