// vitrine push: `apply` on each host, over the user's own ssh.
#include "remote/push/push.h"
#include "cli/cli.h"

static bool push_parse_options(int argc, char **argv, struct push *push)
{
    static const struct option options[] = {
        {"jobs", required_argument, NULL, 'j'},
        {"timeout", required_argument, NULL, 't'},
        {0},
    };
    for (int option; (option = getopt_long(argc, argv, "j:", options, NULL)) != -1;) {
        uint64_t count = 0;
        if (option == '?' ||
            !cli_parse_count(option == 'j' ? "--jobs" : "--timeout", optarg, &count))
            return false;
        if (option == 'j' && count > PUSH_JOBS_LIMIT) {
            cli_misuse("--jobs is at most %d", PUSH_JOBS_LIMIT);
            return false;
        }
        *(option == 'j' ? &push->jobs : &push->seconds) =
            count < UINT32_MAX ? (unsigned)count : UINT32_MAX;
    }
    return true;
}

int cli_push(int argc, char **argv)
{
    struct push push = {.jobs = PUSH_JOBS, .seconds = PUSH_SECONDS};
    if (!push_parse_options(argc, argv, &push))
        return CLI_USAGE;
    if (optind + 2 > argc)
        return cli_misuse("push needs a file and at least one host");
    push.hosts = argv + optind + 1;
    push.host_count = (size_t)(argc - optind - 1);

    struct offer offer;
    struct error error = {0};
    bool shown = offer_init(&offer, argv[optind], &error) && push_run(&push, &offer);
    offer_finish(&offer);
    return shown ? CLI_DONE : cli_fail(&error);
}
