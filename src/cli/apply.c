// vitrine apply: installs a config with its files as one change, and takes it back if the daemon
// refuses it.
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/file.h"
#include "base/install.h"
#include "cli/cli.h"
#include "cli/client.h"

// From here on, Ctrl-C or a dropped connection is a reason to put the old files back.
static int signals_divert(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

static bool apply_switch(struct install *install, struct error *error)
{
    int stop_fd = signals_divert();
    struct client_reply reply;
    bool shown =
        install_switch(install, error) && client_ask(CONTROL_APPLY, stop_fd, &reply, error);
    file_close(&stop_fd);
    if (!shown)
        return false;
    bool kept = install_keep(install, error);
    if (kept)
        printf("shown %s\n", reply.body);
    client_reply_finish(&reply);
    return kept;
}

static bool apply_list(const struct source_list *list, struct error *error)
{
    struct client_config destination;
    if (!client_ask_config(&destination, error))
        return false;
    if (list->entries[0].kind == SOURCE_FOLDER && !destination.takes_folder)
        return error_set(error, "%s: is a folder, but the daemon was started on one config, %s",
                         list->entries[0].path, destination.name);
    struct install *install = install_create(destination.folder, error);
    bool applied = install && install_stage(install, list, destination.name, error) &&
                   apply_switch(install, error);
    install_destroy(install);
    return applied;
}

int cli_apply(int argc, char **argv)
{
    static const struct option known[] = {{"confined", no_argument, NULL, 'c'}, {0}};
    bool confined = false;
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1; confined = true)
        if (option != 'c')
            return CLI_USAGE;
    const char *path;
    if (!cli_take_file(argc, argv, &path))
        return CLI_USAGE;
    if (!path)
        return cli_misuse("apply needs the file to install");

    struct error error;
    struct source_list list;
    bool applied =
        source_list_gather(&list, path, confined, -1, &error) && apply_list(&list, &error);
    source_list_finish(&list);
    return applied ? CLI_DONE : cli_fail(&error);
}
