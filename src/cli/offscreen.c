#include "cli/offscreen.h"

#include "cli/cli.h"

struct show *offscreen_load(const struct gpu *gpu, const char *path, struct show_size size,
                            struct error *error)
{
    struct show_request request = {
        .path = path,
        .target = {.sizes = {size}, .size_count = 1},
    };
    request.target.max_texture = gpu_get_info(gpu)->max_size;
    request.target.memory_mebibytes = show_memory_budget();
    return show_request_run(&request, error);
}

bool offscreen_init(struct offscreen *offscreen, struct gpu *gpu, struct show *show,
                    struct canvas_spec spec, struct error *error)
{
    *offscreen = (struct offscreen){.canvas = canvas_create_offscreen(gpu, &spec, error)};
    if (!offscreen->canvas && spec.samples > 0) {
        spec.samples = 0;
        offscreen->canvas = canvas_create_offscreen(gpu, &spec, error);
    }
    offscreen->samples = spec.samples;
    if (offscreen->canvas)
        offscreen->stage = stage_create(gpu, show, error);
    return offscreen->stage != NULL;
}

void offscreen_finish(struct offscreen *offscreen)
{
    stage_destroy(offscreen->stage);
    canvas_destroy(offscreen->canvas);
    *offscreen = (struct offscreen){0};
}

bool offscreen_parse_size(const char *text, struct show_size *size)
{
    if (show_size_parse(text, size))
        return true;
    cli_misuse("--size takes a width and height from 1 to %d, such as 1920x1080, not '%s'",
               SHOW_SIZE_LIMIT, text);
    return false;
}
