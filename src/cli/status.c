// vitrine status: the daemon writes it.
#include <stdio.h>

#include "cli/cli.h"
#include "cli/client.h"

int cli_status(int argc, char **argv)
{
    static const struct option known[] = {
        {"json", no_argument, NULL, 'j'},
        {"prometheus", no_argument, NULL, 'p'},
        {0},
    };
    const char *request = NULL;
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (option == '?')
            return CLI_USAGE;
        if (request)
            return cli_misuse("status takes --json or --prometheus, but not both");
        request = option == 'j' ? CONTROL_STATUS_JSON : CONTROL_STATUS_PROMETHEUS;
    }
    if (optind < argc)
        return cli_misuse("status takes no file, but was given '%s'", argv[optind]);

    struct error error;
    struct client_reply reply;
    if (!client_ask(request ? request : CONTROL_STATUS, -1, &reply, &error))
        return cli_fail(&error);
    fputs(reply.body, stdout);
    client_reply_finish(&reply);
    return CLI_DONE;
}
