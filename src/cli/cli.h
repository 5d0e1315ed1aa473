// The subcommands, and what they share. Each gets its own name as argv[0], and returns the exit
// status. main.c answers --help for them, and prints their usage after CLI_USAGE.
#pragma once

#include <getopt.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum {
    CLI_DONE,
    CLI_FAILED,
    CLI_USAGE,
};

// Logs the error unless it is empty, and returns CLI_FAILED.
int cli_fail(const struct error *error);

// Logs the message, and returns CLI_USAGE.
__attribute__((format(printf, 1, 2))) int cli_misuse(const char *format, ...);

// Reads an option's value, a whole number from 1 up. It logs what is wrong with a bad one.
bool cli_parse_count(const char *option, const char *text, uint64_t *count);

// Takes what getopt left: one FILE, or none, which gives NULL. It logs what is wrong with more.
bool cli_take_file(int argc, char **argv, const char **path);

int cli_apply(int argc, char **argv);
int cli_bench(int argc, char **argv);
int cli_check(int argc, char **argv);
int cli_outputs(int argc, char **argv);
int cli_pull(int argc, char **argv); // sign too
int cli_push(int argc, char **argv);
int cli_receive(int argc, char **argv);
int cli_render(int argc, char **argv);
int cli_run(int argc, char **argv);
int cli_screenshot(int argc, char **argv);
int cli_status(int argc, char **argv);
