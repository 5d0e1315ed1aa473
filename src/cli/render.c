// vitrine render: what a viewer would see at one moment.
#include <math.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/offscreen.h"
#include "cli/still.h"
#include "play/playlist.h"

struct render_options {
    const char *path, *output;
    const char *display; // the connector whose settings apply, or NULL
    struct show_size size;
    double time;
};

static bool time_parse(const char *text, double *time)
{
    char *end = NULL;
    *time = strtod(text, &end);
    if (end != text && *end == '\0' && isfinite(*time) && *time >= 0)
        return true;
    cli_misuse("--time takes seconds from 0 up, such as 2.5, not '%s'", text);
    return false;
}

static bool render_parse(int argc, char **argv, struct render_options *options)
{
    static const struct option known[] = {
        {"size", required_argument, NULL, 's'},
        {"time", required_argument, NULL, 't'},
        {"display", required_argument, NULL, 'd'},
        {0},
    };
    for (int option; (option = getopt_long(argc, argv, "o:", known, NULL)) != -1;) {
        if (option == 'o')
            options->output = optarg;
        else if (option == 'd')
            options->display = optarg;
        else if (!(option == 's' && offscreen_parse_size(optarg, &options->size)) &&
                 !(option == 't' && time_parse(optarg, &options->time)))
            return false;
    }
    if (!options->output)
        cli_misuse("render needs -o and the name of the PNG to write");
    return options->output && cli_take_file(argc, argv, &options->path);
}

// Without --size, the picture is the display's mode as it hangs on the wall.
static struct show_size display_picture(const struct show_display *display, struct show_size size)
{
    if (display->width)
        size = (struct show_size){display->width, display->height};
    return display->rotate % 180 ? (struct show_size){size.height, size.width} : size;
}

static bool render_on(struct gpu *gpu, const struct render_options *options, struct error *error)
{
    struct show_size size = options->size.width ? options->size : offscreen_default_size;
    struct show *show = offscreen_load(gpu, options->path, size, error);
    if (show && !options->size.width) {
        struct show_size first = size;
        size = display_picture(show_find_display(show, options->display), size);
        if (size.width != first.width || size.height != first.height) {
            show_release(show);
            show = offscreen_load(gpu, options->path, size, error);
        }
    }
    if (!show)
        return false;

    const struct show_display *display = show_find_display(show, options->display);
    struct frame frame = {.moment = playlist_moment(show, display, options->time)};
    uint32_t samples = display->antialias == SHOW_ANTIALIAS_OFF ? 0 : 4;
    bool saved = still_save(gpu, show, &frame, size, samples, options->output, error);
    show_release(show);
    return saved;
}

int cli_render(int argc, char **argv)
{
    struct render_options options = {0};
    if (!render_parse(argc, argv, &options))
        return CLI_USAGE;
    struct error error;
    struct gpu *gpu = gpu_create_headless(&error);
    bool saved = gpu && render_on(gpu, &options, &error);
    gpu_destroy(gpu);
    return saved ? CLI_DONE : cli_fail(&error);
}
