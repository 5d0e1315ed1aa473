// vitrine receive: what `push` runs on each host. It takes the content from standard input, and
// applies it.
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/client.h"
#include "remote/push/delivery.h"
#include "remote/push/exchange.h"

static int receive_apply(const struct delivery *delivery)
{
    // From inside the folder, so that messages name the files as the sender knows them.
    if (chdir(delivery->folder) < 0) {
        struct error error;
        error_set_errno(&error, errno, "%s: cannot be entered", delivery->folder);
        return cli_fail(&error);
    }
    char *arguments[] = {"apply", "--", (char *)delivery->name, NULL};
    optind = 0;
    return cli_apply(3, arguments);
}

int cli_receive(int argc, char **argv)
{
    if (argc > 1)
        return cli_misuse("%s takes no arguments", argv[0]);
    // The sender's ssh has words of its own on standard error, so ours go the other way.
    dup2(STDOUT_FILENO, STDERR_FILENO);
    fputs(EXCHANGE_GREETING, stdout);
    fflush(stdout);

    struct error error = {0};
    struct client_config config;
    if (!client_ask_config(&config, &error))
        return cli_fail(&error);
    struct delivery delivery;
    int status = delivery_init(&delivery, config.folder, config.name, &error)
                     ? receive_apply(&delivery)
                     : cli_fail(&error);
    delivery_finish(&delivery);
    return status;
}
