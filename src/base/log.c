#include "base/log.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *_Atomic subject = "";

const char *log_set_subject(const char *path)
{
    return atomic_exchange(&subject, path);
}

const char *log_subject(void)
{
    return subject;
}

// JOURNAL_STREAM is inherited by children whose standard error goes elsewhere, so it is compared.
static bool log_goes_to_journal(void)
{
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat status;
    if (!stream || fstat(STDERR_FILENO, &status) < 0)
        return false;
    char own[48];
    snprintf(own, sizeof own, "%llu:%llu", (unsigned long long)status.st_dev,
             (unsigned long long)status.st_ino);
    return strcmp(stream, own) == 0;
}

void log_write(int priority, const char *format, ...)
{
    if (priority == LOG_DEBUG && !getenv("VITRINE_DEBUG"))
        return;

    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    for (char *at = text; *at; at++)
        if (((unsigned char)*at < ' ' && *at != '\n' && *at != '\t') || *at == 0x7f)
            *at = '?';

    char mark[16] = "";
    if (log_goes_to_journal())
        snprintf(mark, sizeof mark, "<%d>", priority);
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        fprintf(stderr, "%s%s\n", mark, line);
}
