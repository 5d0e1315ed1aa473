// vitrine run: the daemon.
#include "cli/cli.h"
#include "daemon/daemon.h"

int cli_run(int argc, char **argv)
{
    static const struct option known[] = {
        {"device", required_argument, NULL, 'd'},
        {"frames", required_argument, NULL, 'f'},
        {0},
    };
    struct daemon_options options = {0};
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (option == 'd')
            options.device = optarg;
        else if (option != 'f' || !cli_parse_count("--frames", optarg, &options.frames))
            return CLI_USAGE;
    }
    if (!cli_take_file(argc, argv, &options.path))
        return CLI_USAGE;
    struct error error;
    return daemon_run(&options, &error) ? CLI_DONE : cli_fail(&error);
}
