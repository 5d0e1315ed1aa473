#include "daemon/control/status.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/quote.h"

static double number_read(const char *path, unsigned skip)
{
    struct error error;
    size_t size;
    char *text = file_read(path, 1 << 20, &size, &error);
    double number = NAN;
    char *end = text;
    for (unsigned i = 0; text && i <= skip; i++) {
        const char *start = end;
        number = (double)strtoll(start, &end, 10);
        number = end > start ? number : NAN;
    }
    free(text);
    return number;
}

void status_measure(struct status *status)
{
    double pages = number_read("/proc/self/statm", 1);
    status->memory = isnan(pages) ? 0 : (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE);
    status->temperature = number_read("/sys/class/thermal/thermal_zone0/temp", 0) / 1000;
}

// Prints a row for each line of `text`, which may be NULL.
static void rows_print(FILE *stream, const char *label, const char *text)
{
    while (text && *text) {
        size_t size = strcspn(text, "\n");
        fprintf(stream, "%-12s ", label);
        quote_print(stream, QUOTE_TERMINAL, text, size);
        fputc('\n', stream);
        text += size + (text[size] != '\0');
    }
}

static void output_print_text(const struct output_status *output, FILE *stream)
{
    fprintf(stream, "%-12s %s%s%s, %" PRIu64 " frames, %" PRIu64 " missed", output->name,
            output->mode, *output->mode ? ", " : "", output->state, output->frames, output->missed);
    fprintf(stream, ", frame time %.2f ms mean and %.2f ms worst\n", output->frame_mean_ms,
            output->frame_worst_ms);
    rows_print(stream, "  gave up", output->pace);
}

static void renderer_print_text(const char *renderer, bool software, FILE *stream)
{
    rows_print(stream, "Renderer", renderer);
    if (software)
        rows_print(stream, "", "This is software rendering: no GPU is in use.");
}

void status_print_text(const struct status *status, FILE *stream)
{
    const struct content_status *content = &status->content;
    const struct display_status *display = &status->display;
    rows_print(stream, "Config", content->path);
    fprintf(stream, "%-12s %s%s\n", "Showing", content->origin,
            content->busy ? " (a change is on its way)" : "");
    rows_print(stream, "Revision", content->revision);
    rows_print(stream, "Error", content->error ? content->error : "none");
    rows_print(stream, "Still open", content->waiting);
    rows_print(stream, "Warning", content->warnings);
    rows_print(stream, "Warning", display->warning);
    rows_print(stream, "Not stored", content->store_error);
    rows_print(stream, "Problem", status->problems);
    rows_print(stream, "Display", display->problem);
    renderer_print_text(display->renderer, display->software, stream);
    for (size_t i = 0; i < display->output_count; i++) {
        const struct output_status *output = &display->outputs[i];
        output_print_text(output, stream);
        if (output->renderer && display->renderer &&
            strcmp(output->renderer, display->renderer) != 0)
            renderer_print_text(output->renderer, output->software, stream);
    }
    fprintf(stream, "%-12s %.1f MiB\n", "Memory", (double)status->memory / (1 << 20));
    if (!isnan(status->temperature))
        fprintf(stream, "%-12s %.1f C\n", "Temperature", status->temperature);
    fprintf(stream, "%-12s %.0f s, release " VITRINE_VERSION "\n", "Running", status->uptime);
}

// `lead` is the JSON up to the value.
static void json_print_text(FILE *stream, const char *lead, const char *text)
{
    fputs(lead, stream);
    if (text)
        quote_print(stream, QUOTE_JSON, text, strlen(text));
    else
        fputs("null", stream);
}

static void json_print_lines(FILE *stream, const char *lead, const char *text)
{
    fprintf(stream, "%s[", lead);
    for (const char *gap = ""; *text; gap = ", ") {
        size_t size = strcspn(text, "\n");
        fputs(gap, stream);
        quote_print(stream, QUOTE_JSON, text, size);
        text += size + (text[size] != '\0');
    }
    fputc(']', stream);
}

static const char *json_truth(bool truth)
{
    return truth ? "true" : "false";
}

static void output_print_json(const struct output_status *output, FILE *stream)
{
    json_print_text(stream, "\n    {\"name\": ", output->name);
    json_print_text(stream, ", \"mode\": ", output->mode);
    json_print_text(stream, ", \"state\": ", output->state);
    fprintf(stream, ", \"frames\": %" PRIu64 ", \"missed\": %" PRIu64, output->frames,
            output->missed);
    fprintf(stream, ", \"frame_mean_ms\": %.3f, \"frame_worst_ms\": %.3f", output->frame_mean_ms,
            output->frame_worst_ms);
    json_print_text(stream, ", \"pace\": ", output->pace);
    json_print_text(stream, ", \"renderer\": ", output->renderer);
    fprintf(stream, ", \"software\": %s}", json_truth(output->software));
}

void status_print_json(const struct status *status, FILE *stream)
{
    const struct content_status *content = &status->content;
    const struct display_status *display = &status->display;
    fputs("{\n  \"version\": \"" VITRINE_VERSION "\"", stream);
    json_print_text(stream, ",\n  \"config\": {\n    \"path\": ", content->path);
    json_print_text(stream, ",\n    \"showing\": ", content->origin);
    json_print_text(stream, ",\n    \"revision\": ", content->revision);
    json_print_text(stream, ",\n    \"error\": ", content->error);
    json_print_lines(stream, ",\n    \"warnings\": ", content->warnings);
    fprintf(stream, ",\n    \"busy\": %s", json_truth(content->busy));
    json_print_text(stream, ",\n    \"waiting_for\": ", content->waiting);
    fprintf(stream, ",\n    \"stored\": %s", json_truth(content->stored));
    json_print_text(stream, ",\n    \"store_error\": ", content->store_error);
    fprintf(stream, ",\n    \"accepted\": %" PRIu64 ",\n    \"refused\": %" PRIu64 "\n  }",
            content->accepted, content->refused);
    json_print_lines(stream, ",\n  \"problems\": ", status->problems);
    json_print_text(stream, ",\n  \"display_problem\": ", display->problem);
    json_print_text(stream, ",\n  \"display_warning\": ", display->warning);
    json_print_text(stream, ",\n  \"renderer\": ", display->renderer);
    fprintf(stream, ",\n  \"software\": %s,\n  \"outputs\": [", json_truth(display->software));
    for (size_t i = 0; i < display->output_count; i++) {
        output_print_json(&display->outputs[i], stream);
        fputs(i + 1 < display->output_count ? "," : "\n  ", stream);
    }
    fprintf(stream,
            "],\n  \"memory_bytes\": %" PRIu64 ",\n  \"temperature_celsius\": ", status->memory);
    if (isnan(status->temperature))
        fputs("null", stream);
    else
        fprintf(stream, "%.1f", status->temperature);
    fprintf(stream, ",\n  \"uptime_seconds\": %.1f\n}\n", status->uptime);
}
