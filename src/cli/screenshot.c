// vitrine screenshot: draws here the very frame that the daemon has on screen, which costs the
// daemon no frame of its own.
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "cli/cli.h"
#include "cli/client.h"
#include "cli/still.h"

static bool screenshot_save(const struct client_reply *reply, const char *path, struct error *error)
{
    struct control_shot shot = {0};
    if (reply->size == sizeof shot)
        memcpy(&shot, reply->body, sizeof shot);
    if (reply->fd < 0 || strncmp(shot.version, VITRINE_VERSION, sizeof shot.version) != 0)
        return error_set(error, "the daemon is of another release; restart it");
    // The daemon's frames go first on a board with few cores.
    setpriority(PRIO_PROCESS, 0, PRIO_MAX);
    struct show *show = show_open(reply->fd, error);
    struct gpu *gpu = show ? gpu_create_headless(error) : NULL;
    bool saved = gpu && still_save(gpu, show, &shot.frame, shot.size, shot.samples, path, error);
    gpu_destroy(gpu);
    show_release(show);
    return saved;
}

int cli_screenshot(int argc, char **argv)
{
    static const struct option known[] = {{"output", required_argument, NULL, 'n'}, {0}};
    const char *path = NULL;
    const char *name = "";
    for (int option; (option = getopt_long(argc, argv, "o:", known, NULL)) != -1;) {
        if (option == '?')
            return CLI_USAGE;
        *(option == 'o' ? &path : &name) = optarg;
    }
    if (!path || optind < argc)
        return cli_misuse("screenshot needs -o and the name of the PNG to write");

    char request[CONTROL_REQUEST_BYTES];
    snprintf(request, sizeof request, CONTROL_SCREENSHOT "%s", name);
    struct error error;
    struct client_reply reply;
    if (!client_ask(request, -1, &reply, &error))
        return cli_fail(&error);
    bool saved = screenshot_save(&reply, path, &error);
    client_reply_finish(&reply);
    return saved ? CLI_DONE : cli_fail(&error);
}
