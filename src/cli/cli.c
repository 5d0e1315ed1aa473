#include "cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"

int cli_fail(const struct error *error)
{
    log_error("%s", error->text);
    return CLI_FAILED;
}

int cli_misuse(const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log_error("vitrine: %s", text);
    return CLI_USAGE;
}

bool cli_parse_count(const char *option, const char *text, uint64_t *count)
{
    char *end = NULL;
    errno = 0;
    *count = strtoull(text, &end, 10);
    if (isdigit((unsigned char)*text) && !errno && *end == '\0' && *count > 0)
        return true;
    cli_misuse("%s takes a whole number from 1 up, not '%s'", option, text);
    return false;
}

bool cli_take_file(int argc, char **argv, const char **path)
{
    *path = optind < argc ? argv[optind] : NULL;
    if (optind + 1 >= argc)
        return true;
    cli_misuse("%s takes one file, but '%s' is a second", argv[0], argv[optind + 1]);
    return false;
}
