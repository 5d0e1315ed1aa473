// vitrine check: the loader does all of it.
#include "base/helper.h"
#include "cli/cli.h"

int cli_check(int argc, char **argv)
{
    static const struct option options[] = {{0}};
    const char *path;
    if (getopt_long(argc, argv, "", options, NULL) != -1 || !cli_take_file(argc, argv, &path))
        return CLI_USAGE;
    if (!path)
        return cli_misuse("check needs the file to check");

    struct error error = {0};
    const char *arguments[] = {"vitrine-load", "check", "--", path, NULL};
    pid_t pid = helper_spawn(arguments, NULL, 0, &error);
    return pid >= 0 && helper_wait(pid, arguments[0], &error) == 0 ? CLI_DONE : cli_fail(&error);
}
