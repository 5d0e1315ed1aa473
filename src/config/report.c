#include "config/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"

static void report_insert(struct report *report, unsigned line, bool warning, const char *format,
                          va_list arguments)
{
    size_t place = report->items.count;
    while (place > 0 && report->items.items[place - 1].line > line)
        place--;
    if (place == REPORT_LIMIT)
        return;
    if (report->items.count == REPORT_LIMIT)
        free(report->items.items[--report->items.count].text);

    array_add(&report->items);
    struct report_item *item = &report->items.items[place];
    memmove(item + 1, item, (report->items.count - 1 - place) * sizeof *item);
    *item = (struct report_item){.line = line, .warning = warning};
    if (vasprintf(&item->text, format, arguments) < 0)
        memory_fail();
}

static void report_clear(struct report *report)
{
    while (report->items.count > 0)
        free(report->items.items[--report->items.count].text);
}

bool report_add(struct report *report, unsigned line, const char *format, ...)
{
    if (report->total++ == 0)
        report_clear(report);
    va_list arguments;
    va_start(arguments, format);
    report_insert(report, line, false, format, arguments);
    va_end(arguments);
    return false;
}

void report_warn(struct report *report, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (report->total == 0)
        report_insert(report, line, true, format, arguments);
    va_end(arguments);
}

char *report_format(const struct report *report)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        memory_fail();
    for (size_t i = 0; i < report->items.count; i++) {
        const struct report_item *item = &report->items.items[i];
        size_t length = strlen(report->path);
        if (item->line)
            fprintf(stream, "%s:%u: ", report->path, item->line);
        else if (strncmp(item->text, report->path, length) != 0 || item->text[length] != ':')
            fprintf(stream, "%s: ", report->path);
        fprintf(stream, "%s%s\n", item->warning ? "warning: " : "", item->text);
    }
    if (report->total > report->items.count)
        fprintf(stream, "%s: and %zu more errors\n", report->path,
                report->total - report->items.count);
    if (fclose(stream) != 0)
        memory_fail();
    return text;
}

void report_log(const struct report *report)
{
    char *text = report_format(report);
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        log_write(report->total ? LOG_ERR : LOG_WARNING, "%s", line);
    free(text);
}

void report_finish(struct report *report)
{
    report_clear(report);
    free(report->items.items);
    *report = (struct report){.path = report->path};
}
