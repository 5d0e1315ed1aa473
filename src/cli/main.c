// Finds the subcommand, and answers --help and --version.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "cli/cli.h"

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *arguments;
    const char *summary;
} commands[] = {
    {"run", cli_run, "[FILE] [--device PATH] [--frames N]",
     "Show FILE on every connected screen, and follow its changes."},
    {"check", cli_check, "FILE", "Report every error in FILE, and what it will cost to show."},
    {"outputs", cli_outputs, "", "List the display devices, their connectors and their modes."},
    {"render", cli_render, "[FILE] -o OUT.png [--size WxH] [--time SECONDS] [--display NAME]",
     "Draw what a viewer would see, with no display."},
    {"bench", cli_bench, "[FILE] [--size WxH] [--frames N] [--json]",
     "Draw frames off screen, and report what they cost."},
    {"status", cli_status, "[--json | --prometheus]", "Ask the daemon how it is."},
    {"screenshot", cli_screenshot, "-o OUT.png [--output NAME]",
     "Save what is on the screen now; -o - writes to standard output."},
    {"apply", cli_apply, "FILE [--confined]",
     "Install FILE and the files that it names, and wait until it is shown or refused."},
    {"push", cli_push, "FILE HOST... [--jobs N] [--timeout SECONDS]",
     "Apply FILE on each host, over your own ssh."},
    {"receive", cli_receive, "", "Take a push; push runs this on each host."},
    {"pull", cli_pull, "[URL] [--into DIR] [--key FILE] [--device FILE]",
     "Fetch a config and its files once, and leave DIR/vitrine.ini."},
    {"sign", cli_pull, "--key KEY FILE...", "Sign configs and their files for devices that pull."},
};

static void command_describe(const struct command *command, FILE *stream)
{
    fprintf(stream, "  vitrine %s%s%s\n      %s\n", command->name, *command->arguments ? " " : "",
            command->arguments, command->summary);
}

static void usage_print(const struct command *only, FILE *stream)
{
    fputs("Usage:\n", stream);
    for (size_t i = 0; i < LENGTH(commands); i++)
        if (!only || only == &commands[i])
            command_describe(&commands[i], stream);
    if (!only)
        fputs("  vitrine --help | --version\n\n"
              "FILE is a config, a model, or a folder of models. Without one, run follows\n"
              "/etc/vitrine/vitrine.ini, and render and bench draw the built-in cube.\n"
              "Exit status: 0 done, 1 refused or failed, 2 wrong usage.\n",
              stream);
}

static bool arguments_ask_help(int argc, char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            return true;
    return false;
}

static int dispatch(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    const struct command *command = NULL;
    for (size_t i = 0; i < LENGTH(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            command = &commands[i];

    if (arguments_ask_help(argc, argv) || strcmp(name, "help") == 0) {
        usage_print(command, stdout);
        return CLI_DONE;
    }
    if (strcmp(name, "--version") == 0) {
        puts("vitrine " VITRINE_VERSION);
        return CLI_DONE;
    }
    int status = CLI_USAGE;
    if (command)
        status = command->run(argc - 1, argv + 1);
    else if (argc > 1)
        cli_misuse("there is no command '%s'", name);
    if (status == CLI_USAGE)
        usage_print(command, stderr);
    return status;
}

int main(int argc, char **argv)
{
    // A helper or client that goes away is an error to report where the write fails.
    signal(SIGPIPE, SIG_IGN);
    int status = dispatch(argc, argv);
    if (fflush(stdout) != 0) {
        log_error("cannot write to standard output: %s", strerror(errno));
        return CLI_FAILED;
    }
    return status;
}
