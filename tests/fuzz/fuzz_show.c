// A damaged show with a good checksum is either refused or safe to play.
//
// The input is not a show, which would go stale with each change of format. It is a list of edits
// to a sound one: each is two bytes that pick a word, and the four to put there.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../unit/loading.h"
#include "base/memory.h"
#include "fuzz.h"
#include "load/cost.h"
#include "play/playlist.h"
#include "play/pose.h"
#include "play/traits.h"
#include "show/header.h"
#include "show/writer.h"

static void add_geometry(struct show_writer *writer)
{
    struct show_blob points = show_add_bytes(writer, (float[9]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    struct show_blob times = show_add_bytes(writer, (float[]){0, 1, 2}, 12);
    struct show_blob indices = show_add_bytes(writer, (uint16_t[]){0, 1, 2}, 6);
    show_add_morph(writer, &(struct show_morph){.positions = points});
    show_add_mesh(writer, &(struct show_mesh){.primitive = SHOW_TRIANGLES,
                                              .vertex_count = 3,
                                              .stride = 12,
                                              .index_count = 3,
                                              .attributes = {{SHOW_FLOAT, 3, 0}},
                                              .vertices = points,
                                              .indices = indices,
                                              .morphs = {0, 1}});
    show_add_node(writer,
                  &(struct show_node){.parent = SHOW_NONE, .rotation[3] = 1, .scale = {1, 1, 1}});
    show_add_node(writer, &(struct show_node){.parent = 0, .rotation[3] = 1, .scale = {1, 1, 1}});
    show_add_joint(writer, &(struct show_joint){.node = 1});
    show_add_channel(writer,
                     &(struct show_channel){SHOW_PATH_SCALE, SHOW_LINEAR, 1, 3, times, points});
    show_add_channel(writer,
                     &(struct show_channel){SHOW_PATH_WEIGHTS, SHOW_CUBIC, 0, 1, times, points});
    show_add_rig(writer, &(struct show_rig){{0, 2}, {0, 2}, times, 2});
    show_add_material(writer, &(struct show_material){0});
    show_add_draw(writer, &(struct show_draw){.joints = {0, 1}});
    show_add_object(writer, &(struct show_object){.draws = {0, 1},
                                                  .base = {1, [5] = 1, [10] = 1, [15] = 1},
                                                  .spin = 30,
                                                  .spin_axis = {0, 1, 0},
                                                  .grid = {2, 1, 1},
                                                  .outline = points});
}

// It has a record in every table.
static void write_sound_show(int fd)
{
    struct show_writer *writer = show_writer_create(fd);
    add_geometry(writer);
    struct show_blob name = show_add_text(writer, "abc");
    show_add_texture(writer, &(struct show_texture){1, 1, 1, name});
    show_add_overlay(writer, &(struct show_overlay){.box = {0, 0, 8, 8}});
    show_add_layout(writer, &(struct show_layout){64, 36, {0, 0, 64, 28}, {0, 1}});
    show_add_scene(writer, &(struct show_scene){.name = name,
                                                .duration = 2,
                                                .fade = 1,
                                                .camera = {.up = {0, 1, 0}, .fov = 30, .radius = 1},
                                                .objects = {0, 1},
                                                .layouts = {0, 1}});
    show_add_entry(writer, &(struct show_entry){0});
    show_add_entry(writer, &(struct show_entry){0});
    show_add_period(writer, &(struct show_period){0, 60});
    show_add_display(writer,
                     &(struct show_display){.name = name, .entries = {0, 2}, .periods = {0, 1}});
    if (!show_writer_finish(writer, &(struct error){0}))
        abort();
    show_writer_destroy(writer);
}

static void play(const struct show *show)
{
    const struct show_display *display = show_find_display(show, "DP-1");
    struct frame frame = {playlist_moment(show, display, 2.5), .rotate = display->rotate};
    display_needs_depth(show, display);
    for (uint32_t scene = 0; scene < show->scene_count; scene++) {
        struct view view;
        view_init(&view, show, scene, (struct show_size){64, 36}, &frame);
        struct pose *pose = pose_create(show, scene);
        pose_update(pose, &view, frame.moment.time);
        pose_destroy(pose);
    }
    FILE *nowhere = fopen("/dev/null", "w");
    if (!nowhere)
        abort();
    cost_print(show, nowhere);
    fclose(nowhere);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[32];
    int fd = memory_file("", 0, path);
    write_sound_show(fd);
    uint32_t words[1024];
    ssize_t length = pread(fd, words, sizeof words, 0);
    if (length <= 0 || length == sizeof words)
        abort();
    for (const uint8_t *edit = data; edit + 6 <= data + size; edit += 6)
        memcpy(&words[(edit[0] | edit[1] << 8) % (length / 4)], edit + 2, 4);

    struct show_header *header = (struct show_header *)words;
    header->checksum = hash_bytes(header + 1, (size_t)length - sizeof *header);
    if (pwrite(fd, words, (size_t)length, 0) != length)
        abort();
    struct show *show = show_open(fd, &(struct error){0});
    if (show)
        play(show);
    else if (size < 6)
        abort();
    show_release(show);
    close(fd);
    return 0;
}
