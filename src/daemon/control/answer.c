#include "daemon/control/answer.h"

#include <fcntl.h>
#include <string.h>

#include "base/folder.h"
#include "base/memory.h"
#include "base/quote.h"
#include "daemon/control/protocol.h"

static void refusal_print_dark(const struct display_status *display, const char *name, FILE *stream)
{
    fputc(CONTROL_NO, stream);
    if (*name) {
        fputs("no output called ", stream);
        quote_print(stream, QUOTE_TERMINAL, name, strlen(name));
        fputs(" is on", stream);
    } else {
        fputs("no screen is on", stream);
    }
    for (size_t i = 0; i < display->output_count; i++)
        fprintf(stream, "; %s is %s", display->outputs[i].name, display->outputs[i].state);
    if (display->problem)
        fprintf(stream, ": %s", display->problem);
}

static int answer_screenshot(const struct display_status *display, const char *name, FILE *stream)
{
    const struct output_status *output = display->outputs;
    const struct output_status *end = output + display->output_count;
    while (output < end && (!output->show || (*name && strcasecmp(name, output->name) != 0)))
        output++;
    if (output == end) {
        refusal_print_dark(display, name, stream);
        return -1;
    }
    // Opened anew, so that the client cannot write to what the daemon has mapped.
    char path[PATH_MAX];
    int fd = open(path_format(path, "/proc/self/fd/%d", output->show->fd), O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        fprintf(stream, "%cthe daemon cannot hand over its show: %m", CONTROL_NO);
        return -1;
    }
    bool turned = output->frame.rotate % 180 != 0;
    struct control_shot shot = {
        .version = VITRINE_VERSION,
        .frame = output->frame,
        .size = {turned ? output->height : output->width, turned ? output->width : output->height},
        .samples = output->samples,
    };
    fputc(CONTROL_YES, stream);
    fwrite(&shot, sizeof shot, 1, stream);
    return fd;
}

int answer_print(const struct status *status, const char *request, FILE *stream)
{
    static const struct {
        const char *request;
        void (*print)(const struct status *status, FILE *stream);
    } formats[] = {
        {CONTROL_STATUS, status_print_text},
        {CONTROL_STATUS_JSON, status_print_json},
        {CONTROL_STATUS_PROMETHEUS, status_print_prometheus},
    };
    for (size_t i = 0; i < LENGTH(formats); i++) {
        if (strcmp(request, formats[i].request) == 0) {
            fputc(CONTROL_YES, stream);
            formats[i].print(status, stream);
            return -1;
        }
    }
    if (strncmp(request, CONTROL_SCREENSHOT, strlen(CONTROL_SCREENSHOT)) == 0)
        return answer_screenshot(&status->display, request + strlen(CONTROL_SCREENSHOT), stream);
    if (strcmp(request, CONTROL_CONFIG) == 0)
        fprintf(stream, "%c%d%s", CONTROL_YES, status->content.takes_folder, status->content.path);
    else
        fprintf(stream, "%cthe daemon, of release %s, does not know this request; restart it",
                CONTROL_NO, VITRINE_VERSION);
    return -1;
}

void answer_print_applied(const struct content_status *content, FILE *stream)
{
    if (content->error)
        fprintf(stream, "%c%s", CONTROL_NO, content->error);
    else
        fprintf(stream, "%c%s", CONTROL_YES, content->revision);
}
