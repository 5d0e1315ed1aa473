// vitrine pull and vitrine sign: vitrine-pull does all of it, options too.
#include <stdlib.h>
#include <string.h>

#include "base/helper.h"
#include "base/memory.h"
#include "cli/cli.h"

int cli_pull(int argc, char **argv)
{
    const char **arguments = memory_allocate((size_t)argc + 2, sizeof *arguments);
    arguments[0] = "vitrine-pull";
    memcpy(arguments + 1, argv, (size_t)argc * sizeof *argv);
    struct error error = {0};
    pid_t pid = helper_spawn(arguments, NULL, 0, &error);
    int status = pid < 0 ? -1 : helper_wait(pid, arguments[0], &error);
    free(arguments);
    return status < 0 ? cli_fail(&error) : status;
}
