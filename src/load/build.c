#include "load/build.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/source_list.h"
#include "load/display.h"
#include "load/folder.h"
#include "load/overlay/overlay.h"
#include "load/picture/picture.h"
#include "load/scene.h"
#include "load/sources.h"

static const char built_in_scene[] = "[object]\n"
                                     "shape = cube\n"
                                     "face_colors = #6666ff #66ff66 #ff6666 #ffff66 magenta cyan\n"
                                     "spin = 30\n";

struct build {
    const struct build_options *options;
    struct load load;
    struct config config;
    struct report report;
    const char *from; // the source that the config's paths start from, or NULL
};

static bool read_config_file(struct build *build, const char *path, struct error *error)
{
    struct source source;
    if (!sources_read(build->load.sources, NULL, path, CONFIG_FILE_LIMIT, &source, error))
        return false;
    build->from = source.path;
    config_read(&build->config, source.data, source.size, &build->report);
    source_finish(&source);
    return true;
}

static bool read_config(struct build *build, struct error *error)
{
    const char *path = build->options->request.path;
    if (!path)
        return config_read(&build->config, built_in_scene, strlen(built_in_scene), &build->report);

    const char *const *names = sources_list(build->load.sources, path, error);
    if (!names && error->code != ENOTDIR)
        return false;
    *error = (struct error){0};
    if (!names && !source_name_is_model(path))
        return read_config_file(build, path, error);
    build->from = names ? path : NULL;
    if (!names)
        folder_add_model(&build->config, path);
    else if (!folder_add_scenes(&build->config, names, &build->report))
        return false;
    config_complete(&build->config, &build->report);
    return true;
}

static void add_scenes(struct build *build)
{
    const struct config *config = &build->config;
    struct geometries *geometries =
        geometries_create(&build->load, config, build->from, &build->report);
    struct overlays *overlays =
        overlays_create(&build->load, build->options->request.notice, &build->report);
    for (size_t i = 0; i < config->scenes.count; i++) {
        if (build->options->progress)
            progress_begin_scene(build->options->progress, i, config->scenes.count);
        struct show_scene record;
        scene_build(&record, config->scenes.items[i], &build->load, geometries, &build->report);
        record.layouts = overlays_add_scene(overlays, config->scenes.items[i]);
        show_add_scene(build->load.writer, &record);
    }
    overlays_destroy(overlays);
    geometries_destroy(geometries);
}

static bool build_run(struct build *build, struct error *error)
{
    const struct build_options *options = build->options;
    build->load.sources = sources_create(options->sources_fd, options->request.stored, error);
    if (!build->load.sources)
        return false;
    if (options->confined)
        sources_confine(build->load.sources);
    if (!read_config(build, error))
        return false;
    if (build->report.total == 0 || options->thorough) {
        displays_add(build->load.writer, &build->config, &build->report);
        add_scenes(build);
    }
    return build->report.total == 0 && show_writer_finish(build->load.writer, error);
}

bool build_show(const struct build_options *options, int fd)
{
    const struct show_request *request = &options->request;
    struct build build = {
        .options = options,
        .load = {.writer = show_writer_create(fd),
                 .target = request->target,
                 .textures = textures_create(),
                 .progress = options->progress},
        .report.path = request->path ? request->path : "the built-in scene",
    };
    struct error error = {0};
    bool built = build_run(&build, &error);
    report_log(&build.report);
    if (!built && *error.text)
        log_error("%s", error.text);

    report_finish(&build.report);
    config_finish(&build.config);
    textures_destroy(build.load.textures);
    sources_destroy(build.load.sources);
    show_writer_destroy(build.load.writer);
    return built;
}
