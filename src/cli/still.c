#include "cli/still.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/helper.h"
#include "base/memory.h"
#include "cli/offscreen.h"
#include "play/traits.h"

// vitrine-load does the encoding, so that the daemon's executable links no image library.
static bool pixels_encode(const uint8_t *pixels, struct show_size size, int output,
                          struct error *error)
{
    char size_text[24];
    snprintf(size_text, sizeof size_text, "%ux%u", size.width, size.height);
    const char *arguments[] = {"vitrine-load", "png", size_text, NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return error_set_errno(error, errno, "cannot start %s", arguments[0]);

    *error = (struct error){0};
    pid_t pid = helper_spawn(arguments, (const int[]){ends[0], output}, 2, error);
    close(ends[0]);
    bool sent = pid >= 0 && file_write_all(ends[1], pixels, (size_t)4 * size.width * size.height);
    close(ends[1]);
    return pid >= 0 && helper_wait(pid, arguments[0], error) == 0 && sent;
}

static bool pixels_save(const uint8_t *pixels, struct show_size size, const char *path,
                        struct error *error)
{
    if (strcmp(path, "-") == 0)
        return pixels_encode(pixels, size, STDOUT_FILENO, error);
    int output = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (output < 0)
        return error_set_errno(error, errno, "%s: cannot be written", path);
    bool saved = pixels_encode(pixels, size, output, error);
    close(output);
    return saved;
}

bool still_save(struct gpu *gpu, struct show *show, const struct frame *frame,
                struct show_size size, uint32_t samples, const char *path, struct error *error)
{
    struct frame upright = *frame;
    upright.rotate = 0;
    const struct moment *moment = &frame->moment;
    struct canvas_spec spec = {
        .width = size.width,
        .height = size.height,
        .samples = samples,
        .depth = scene_needs_depth(show, moment->scene) ||
                 (moment->leaving != SHOW_NONE && scene_needs_depth(show, moment->leaving)),
    };

    struct offscreen offscreen;
    struct canvas_report report;
    uint8_t *pixels = NULL;
    bool drawn = offscreen_init(&offscreen, gpu, show, spec, error) &&
                 canvas_draw(offscreen.canvas, offscreen.stage, &upright, &report, error);
    if (drawn) {
        pixels = memory_allocate((size_t)size.width * size.height, 4);
        drawn = canvas_read(offscreen.canvas, pixels, error);
    }
    offscreen_finish(&offscreen);
    bool saved = drawn && pixels_save(pixels, size, path, error);
    free(pixels);
    return saved;
}
