// vitrine-load: the one program that parses what users supply. show/request.h describes its use.
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/log.h"
#include "load/build.h"
#include "load/cost.h"
#include "load/sandbox.h"
#include "load/snapshot.h"

enum {
    EXIT_USAGE = 2,
    CHECK_MAX_TEXTURE = 4096,
};

static int usage(void)
{
    log_error("vitrine-load is a helper that vitrine starts; see 'vitrine --help'");
    return EXIT_USAGE;
}

static int fail(const struct error *error)
{
    log_error("%s", error->text);
    return EXIT_FAILURE;
}

static bool parse_count(const char *text, uint32_t *count)
{
    char *end = NULL;
    unsigned long value = strtoul(text, &end, 10);
    *count = (uint32_t)value;
    return *end == '\0' && value >= 1 && value <= INT32_MAX;
}

static bool parse_option(int option, struct build_options *options)
{
    struct show_target *target = &options->request.target;
    switch (option) {
    case 's':
        return target->size_count < SHOW_TARGET_SIZES &&
               show_size_parse(optarg, &target->sizes[target->size_count++]);
    case 't':
        return parse_count(optarg, &target->max_texture);
    case 'm':
        return parse_count(optarg, &target->memory_mebibytes);
    case 'n':
        options->request.notice = optarg;
        return true;
    case 'S':
        options->request.stored = optarg;
        return true;
    case 'c':
        options->confined = true;
        return true;
    default:
        return false;
    }
}

static bool parse_options(int argc, char **argv, struct build_options *options)
{
    static const struct option known[] = {
        {"size", required_argument, NULL, 's'},
        {"max-texture", required_argument, NULL, 't'},
        {"memory", required_argument, NULL, 'm'},
        {"notice", required_argument, NULL, 'n'},
        {"stored", required_argument, NULL, 'S'},
        {"confined", no_argument, NULL, 'c'},
        {0},
    };
    *options = (struct build_options){
        .request.target = {.max_texture = CHECK_MAX_TEXTURE,
                           .memory_mebibytes = show_memory_budget()},
        .sources_fd = fcntl(SHOW_SOURCES_FD, F_GETFD) < 0 ? -1 : SHOW_SOURCES_FD,
    };
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;)
        if (!parse_option(option, options))
            return false;
    struct show_target *target = &options->request.target;
    if (target->size_count == 0)
        target->sizes[target->size_count++] = (struct show_size){1920, 1080};
    options->request.path = argv[optind];
    return argc - optind <= 1;
}

static int run_show(struct build_options *options)
{
    struct error error = {0};
    if (!sandbox_enter(SHOW_SOURCES_FD, &error))
        return fail(&error);
    return build_show(options, STDOUT_FILENO) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_check(struct build_options *options)
{
    struct error error = {0};
    int fd = memfd_create("show", MFD_CLOEXEC);
    if (fd < 0) {
        error_set_errno(&error, errno, "cannot make room for the show");
        return fail(&error);
    }
    if (!sandbox_enter(fd > SHOW_SOURCES_FD ? fd : SHOW_SOURCES_FD, &error))
        return fail(&error);
    options->thorough = true;
    progress_start_printing(options->progress);
    bool built = build_show(options, fd);
    progress_stop_printing(options->progress);
    if (!built)
        return EXIT_FAILURE;

    struct show *show = show_open(fd, &error);
    if (!show)
        return fail(&error);
    printf("%s: no errors\n", options->request.path);
    cost_print(show, stdout);
    show_release(show);
    return EXIT_SUCCESS;
}

static int run_png(const char *size_text)
{
    struct show_size size;
    struct error error = {0};
    if (!show_size_parse(size_text, &size))
        return usage();
    return snapshot_convert(stdin, size, stdout, &error) ? EXIT_SUCCESS : fail(&error);
}

int main(int argc, char **argv)
{
    struct build_options options;
    if (argc == 3 && strcmp(argv[1], "png") == 0)
        return run_png(argv[2]);
    if (argc < 2 || !parse_options(argc - 1, argv + 1, &options))
        return usage();
    if (options.request.path)
        log_set_subject(options.request.path);
    options.progress = &(struct progress){0};
    if (strcmp(argv[1], "show") == 0)
        return run_show(&options);
    return strcmp(argv[1], "check") == 0 && options.request.path ? run_check(&options) : usage();
}
