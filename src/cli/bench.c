// vitrine bench: what a frame costs, off screen.
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "cli/offscreen.h"
#include "play/playlist.h"
#include "play/traits.h"

enum {
    BENCH_FRAMES_MAX = 10000000
};

struct bench {
    const char *path;
    struct show_size size;
    uint64_t frames;
    bool json;

    uint32_t samples;
    double started_ms, load_ms, first_frame_ms, cpu_ms;
    double repainted; // pixels, over all frames
    double *frame_ms;
};

static double clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool bench_parse(int argc, char **argv, struct bench *bench)
{
    static const struct option known[] = {
        {"size", required_argument, NULL, 's'},
        {"frames", required_argument, NULL, 'f'},
        {"json", no_argument, NULL, 'j'},
        {0},
    };
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (option == 'j')
            bench->json = true;
        else if (!(option == 's' && offscreen_parse_size(optarg, &bench->size)) &&
                 !(option == 'f' && cli_parse_count("--frames", optarg, &bench->frames)))
            return false;
    }
    if (bench->frames > BENCH_FRAMES_MAX)
        cli_misuse("bench draws at most %d frames", BENCH_FRAMES_MAX);
    return bench->frames <= BENCH_FRAMES_MAX && cli_take_file(argc, argv, &bench->path);
}

// Draws the frame `number` to completion, and returns the pixels repainted or -1.
static int64_t bench_draw(const struct offscreen *offscreen, uint64_t number, struct error *error)
{
    const struct show *show = stage_get_show(offscreen->stage);
    struct frame frame = {.moment = playlist_moment(show, &show->displays[0], (double)number / 60)};
    stage_keep(offscreen->stage, (uint32_t[]){frame.moment.scene, frame.moment.leaving}, 2);
    struct canvas_report report;
    if (!canvas_draw(offscreen->canvas, offscreen->stage, &frame, &report, error))
        return -1;
    canvas_wait(offscreen->canvas);
    return rectangle_area(report.repainted);
}

// The first frame, which uploads and compiles, is timed apart from the rest.
static bool bench_measure(struct bench *bench, const struct offscreen *offscreen,
                          struct error *error)
{
    if (bench_draw(offscreen, 0, error) < 0)
        return false;
    double before = clock_ms(CLOCK_MONOTONIC);
    bench->first_frame_ms = before - bench->started_ms;
    bench->cpu_ms = -clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    for (uint64_t i = 0; i < bench->frames; i++) {
        int64_t repainted = bench_draw(offscreen, i + 1, error);
        if (repainted < 0)
            return false;
        bench->repainted += (double)repainted;
        double after = clock_ms(CLOCK_MONOTONIC);
        bench->frame_ms[i] = after - before;
        before = after;
    }
    bench->cpu_ms += clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    return true;
}

static bool bench_run(struct bench *bench, struct gpu *gpu, struct error *error)
{
    bench->load_ms = -clock_ms(CLOCK_MONOTONIC);
    struct show *show = offscreen_load(gpu, bench->path, bench->size, error);
    bench->load_ms += clock_ms(CLOCK_MONOTONIC);
    if (!show)
        return false;
    const struct show_display *display = &show->displays[0];
    bool smooth = display->antialias == SHOW_ANTIALIAS_ON ||
                  (display->antialias == SHOW_ANTIALIAS_AUTO && !gpu_get_info(gpu)->software);
    struct canvas_spec spec = {
        .width = bench->size.width,
        .height = bench->size.height,
        .samples = smooth ? 4 : 0,
        .depth = display_needs_depth(show, display),
    };
    struct offscreen offscreen;
    bool measured = offscreen_init(&offscreen, gpu, show, spec, error) &&
                    bench_measure(bench, &offscreen, error);
    bench->samples = offscreen.samples;
    offscreen_finish(&offscreen);
    show_release(show);
    return measured;
}

static int double_compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void bench_print(const struct bench *bench, const struct gpu_info *info)
{
    size_t count = (size_t)bench->frames;
    qsort(bench->frame_ms, count, sizeof(double), double_compare);
    double total_ms = 0;
    for (size_t i = 0; i < count; i++)
        total_ms += bench->frame_ms[i];
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double frames = (double)count;
    const struct {
        const char *key, *label, *unit;
        double value;
    } figures[] = {
        {"cpu_ms", "CPU a frame", "ms", bench->cpu_ms / frames},
        {"mean_ms", "mean frame", "ms", total_ms / frames},
        {"median_ms", "median frame", "ms", bench->frame_ms[count / 2]},
        {"worst_ms", "worst frame", "ms", bench->frame_ms[count - 1]},
        {"repainted_percent", "repainted", "%",
         100 * bench->repainted / frames / bench->size.width / bench->size.height},
        {"first_frame_ms", "first frame", "ms", bench->first_frame_ms},
        {"load_ms", "of it, loading", "ms", bench->load_ms},
        {"peak_memory_mib", "peak memory", "MiB", (double)usage.ru_maxrss / 1024},
    };

    if (!bench->json) {
        printf("%zu frames at %ux%u, %s, on %s%s\n", count, bench->size.width, bench->size.height,
               bench->samples ? "antialiased" : "not antialiased", info->renderer,
               info->software ? ", which is software" : "");
        for (size_t i = 0; i < LENGTH(figures); i++)
            printf("  %-14s %9.3f %s\n", figures[i].label, figures[i].value, figures[i].unit);
        return;
    }
    printf("{\"frames\": %zu, \"width\": %u, \"height\": %u, \"samples\": %u, \"software\": %s",
           count, bench->size.width, bench->size.height, bench->samples,
           info->software ? "true" : "false");
    for (size_t i = 0; i < LENGTH(figures); i++)
        printf(", \"%s\": %.4f", figures[i].key, figures[i].value);
    puts("}");
}

int cli_bench(int argc, char **argv)
{
    struct bench bench = {
        .size = offscreen_default_size,
        .frames = 300,
        .started_ms = clock_ms(CLOCK_MONOTONIC),
    };
    if (!bench_parse(argc, argv, &bench))
        return CLI_USAGE;
    bench.frame_ms = memory_allocate((size_t)bench.frames, sizeof(double));
    struct error error;
    struct gpu *gpu = gpu_create_headless(&error);
    bool measured = gpu && bench_run(&bench, gpu, &error);
    if (measured)
        bench_print(&bench, gpu_get_info(gpu));
    gpu_destroy(gpu);
    free(bench.frame_ms);
    return measured ? CLI_DONE : cli_fail(&error);
}
