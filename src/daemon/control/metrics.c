// The status in Prometheus's text format.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/quote.h"
#include "daemon/control/status.h"

static void metric_announce(FILE *stream, const char *name, const char *help)
{
    fprintf(stream, "# HELP vitrine_%s %s\n# TYPE vitrine_%s %s\n", name, help, name,
            strstr(name, "_total") ? "counter" : "gauge");
}

// `labels` holds names and values in turn, and ends in a NULL name.
static void sample_print(FILE *stream, const char *name, const char *const *labels, double value)
{
    fprintf(stream, "vitrine_%s", name);
    for (size_t i = 0; labels && labels[i]; i += 2) {
        const char *text = labels[i + 1] ? labels[i + 1] : "";
        fprintf(stream, "%c%s=", i ? ',' : '{', labels[i]);
        quote_print(stream, QUOTE_PROMETHEUS, text, strlen(text));
    }
    fprintf(stream, "%s %.15g\n", labels ? "}" : "", value);
}

static void metric_print(FILE *stream, const char *name, const char *help, double value)
{
    metric_announce(stream, name, help);
    sample_print(stream, name, NULL, value);
}

static void outputs_print(const struct display_status *display, FILE *stream)
{
    metric_announce(stream, "output_info", "An output's mode and state.");
    for (size_t i = 0; i < display->output_count; i++) {
        const struct output_status *output = &display->outputs[i];
        const char *labels[] = {"output", output->name,  "mode", output->mode,
                                "state",  output->state, NULL};
        sample_print(stream, "output_info", labels, 1);
    }
    static const char *const metrics[][2] = {
        {"output_frames_total", "Frames put on the screen."},
        {"output_missed_total", "Flips that came late."},
        {"output_frame_mean_seconds", "The mean time of recent frames."},
        {"output_frame_worst_seconds", "The longest of recent frames."},
    };
    for (size_t metric = 0; metric < LENGTH(metrics); metric++) {
        metric_announce(stream, metrics[metric][0], metrics[metric][1]);
        for (size_t i = 0; i < display->output_count; i++) {
            const struct output_status *output = &display->outputs[i];
            const double values[] = {(double)output->frames, (double)output->missed,
                                     output->frame_mean_ms / 1000, output->frame_worst_ms / 1000};
            sample_print(stream, metrics[metric][0], (const char *[]){"output", output->name, NULL},
                         values[metric]);
        }
    }
}

void status_print_prometheus(const struct status *status, FILE *stream)
{
    const struct content_status *content = &status->content;
    const struct display_status *display = &status->display;
    const char *labels[] = {"version",         VITRINE_VERSION,   "revision",
                            content->revision, "showing",         content->origin,
                            "renderer",        display->renderer, NULL};
    metric_announce(stream, "info", "The release, and what is on the screen.");
    sample_print(stream, "info", labels, 1);
    unsigned problems = 0;
    for (const char *at = status->problems; *at; at++)
        problems += *at == '\n';
    metric_print(stream, "config_error", "1 while the config is refused.", content->error != NULL);
    metric_print(stream, "config_stored", "1 when the scene is kept as last good.",
                 content->stored);
    metric_print(stream, "config_accepted_total", "Changes shown.", (double)content->accepted);
    metric_print(stream, "config_refused_total", "Changes refused.", (double)content->refused);
    metric_print(stream, "problems", "Problems with device.ini, the card or pulling.", problems);
    metric_print(stream, "display_problem", "1 while no screen is on.", display->problem != NULL);
    metric_print(stream, "software_rendering", "1 when no GPU is in use.", display->software);
    outputs_print(display, stream);
    metric_print(stream, "memory_bytes", "The daemon's resident memory.", (double)status->memory);
    if (!isnan(status->temperature))
        metric_print(stream, "temperature_celsius", "The SoC's temperature.", status->temperature);
    metric_print(stream, "uptime_seconds", "Time since the daemon started.", status->uptime);
}
