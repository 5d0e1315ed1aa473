#include "daemon/report.h"

#include <stdio.h>
#include <string.h>

const char *report_find_problem(const struct displays *displays)
{
    for (size_t i = 0; i < displays->output_count; i++)
        if (!displays->outputs[i]->failures || displays->outputs[i]->closed)
            return NULL;
    return displays->output_count ? displays->outputs[0]->error.text : displays->problem.text;
}

static bool displays_can_use(const struct displays *displays, const struct show *show,
                             const struct show_display *display)
{
    for (const struct card *card = displays->cards; card; card = card->next)
        for (size_t i = 0; i < card->connectors.count; i++)
            if (show_find_display(show, card->connectors.items[i].name) == display)
                return true;
    return false;
}

void report_find_strays(const struct displays *displays, const struct show *show,
                        struct error *warning)
{
    char *text = warning->text;
    *text = '\0';
    for (uint32_t i = 1; show && i < show->display_count; i++)
        if (!displays_can_use(displays, show, &show->displays[i]))
            error_set(warning, "%s%s[display %s]", text, *text ? " or " : "no connector matches ",
                      show_text(show, show->displays[i].name));
    size_t known = 0;
    for (const struct card *card = displays->cards; *text && card; card = card->next)
        for (size_t i = 0; i < card->connectors.count; i++)
            error_set(warning, "%s%s%s", text, known++ ? ", " : "; the names here are ",
                      card->connectors.items[i].name);
    if (!known)
        *text = '\0';
}

static const char *output_name_state(const struct output *output)
{
    if (output->closed)
        return "closed";
    if (output->failures)
        return "failed";
    return output->tally.frames ? "on" : "starting";
}

static void output_describe(const struct output *output, struct show *show,
                            struct output_status *status)
{
    const struct screen *screen = &output->screen;
    const struct gpu_info *gpu = gpu_get_info(screen->gpu);
    struct tally_times times = tally_get_recent(&output->tally);
    *status = (struct output_status){
        .state = output_name_state(output),
        .pace = pace_describe(&output->pace),
        .renderer = gpu->renderer,
        .software = gpu->software,
        .frames = output->tally.frames,
        .missed = output->tally.missed,
        .frame_mean_ms = times.mean_ms,
        .frame_worst_ms = times.worst_ms,
        .show = output_is_active(output) && output->tally.frames ? show : NULL,
        .frame = output->frame,
        .width = screen->spec.width,
        .height = screen->spec.height,
        .samples = screen->spec.samples,
    };
    snprintf(status->name, sizeof status->name, "%s", screen->connector.name);
    snprintf(status->mode, sizeof status->mode, "%s", screen->mode_name);
}

void report_describe(const struct displays *displays, struct show *show,
                     struct display_status *status)
{
    status->problem = report_find_problem(displays);
    status->output_count = displays->output_count;
    for (size_t i = 0; i < displays->output_count; i++)
        output_describe(displays->outputs[i], show, &status->outputs[i]);
}

void report_summarise(const struct displays *displays, char *text, size_t size)
{
    const char *problem = report_find_problem(displays);
    snprintf(text, size, "%s%s", problem ? "Waiting: " : "", problem ? problem : "");
    for (size_t i = 0; !problem && i < displays->output_count; i++) {
        const struct output *output = displays->outputs[i];
        const char *savings = pace_describe(&output->pace);
        bool on = output_is_active(output) && output->tally.frames;
        size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%s %s%s%s", i ? "; " : "", output->name,
                 on ? output->screen.mode_name : output_name_state(output), savings ? ", " : "",
                 savings ? savings : "");
    }
}

void report_print_figures(const struct displays *displays)
{
    for (size_t i = 0; i < displays->output_count; i++) {
        const struct output *output = displays->outputs[i];
        if (!output->tally.frames)
            continue;
        char figures[256];
        tally_format(&output->tally, figures, sizeof figures);
        printf("%s %s: %s, scene time %.6f\n", output->name, output->screen.mode_name, figures,
               output->frame.moment.time);
    }
}
