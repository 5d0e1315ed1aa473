// Event handlers only take note of what has happened. daemon_step then does all that is due, and
// says how long the loop may sleep.
#include "daemon/daemon.h"

#include <signal.h>
#include <string.h>
#include <sys/param.h>

#include "base/log.h"
#include "base/memory.h"
#include "daemon/frames.h"
#include "daemon/input.h"
#include "daemon/opening.h"
#include "daemon/programme.h"
#include "daemon/report.h"
#include "daemon/service.h"

// The least time that uploads, and then events, may take between two frames.
#define WORK_TIME (2 * MILLISECOND)
// At every boot a card is for a moment absent, and then not yet ours to open. That is no news.
#define BOOT_TIME (3 * SECOND)

// A state of affairs that is logged once each time that it arises.
struct concern {
    struct error seen; // empty while all is well
    int64_t log_at;
};

struct daemon {
    const struct daemon_options *options;
    sd_event *loop;
    struct service service;
    struct displays displays;
    struct programme programme;
    struct opening opening;
    struct content *content;
    struct control *control;
    struct input *input;
    bool started; // the first frames are out, or there is no screen for them
    bool stopping, failed;
    struct concern problem; // the displays'
    struct concern strays;  // sections of the config that no connector has a use for
};

static int daemon_on_signal(sd_event_source *source, const struct signalfd_siginfo *info,
                            void *data)
{
    (void)source;
    struct daemon *daemon = data;
    if (info->ssi_signo != SIGHUP) {
        daemon->stopping = true;
        return 0;
    }
    content_reload(daemon->content);
    daemon->opening.due = true;
    return 0;
}

static void daemon_on_offer(void *data, struct show *show)
{
    struct daemon *daemon = data;
    programme_offer(&daemon->programme, show);
}

static void daemon_on_failure(void *data)
{
    struct daemon *daemon = data;
    daemon->stopping = daemon->failed = true;
}

static void daemon_describe(void *data, struct display_status *status)
{
    const struct daemon *daemon = data;
    report_describe(&daemon->displays, daemon->programme.show, status);
    status->warning = *daemon->strays.seen.text ? daemon->strays.seen.text : NULL;
    const struct gpu_info *prover = &daemon->programme.prover;
    status->software = status->output_count ? status->outputs[0].software : prover->software;
    if (status->output_count)
        status->renderer = status->outputs[0].renderer;
    else
        status->renderer = *prover->renderer ? prover->renderer : NULL;
}

// Before anything starts a thread, which would otherwise take the signals itself.
static bool daemon_start_loop(struct daemon *daemon, struct error *error)
{
    static const int handled[] = {SIGTERM, SIGINT, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    for (size_t i = 0; i < LENGTH(handled); i++)
        sigaddset(&signals, handled[i]);
    sigprocmask(SIG_BLOCK, &signals, NULL);

    int result = sd_event_new(&daemon->loop);
    for (size_t i = 0; result >= 0 && i < LENGTH(handled); i++)
        result = sd_event_add_signal(daemon->loop, NULL, handled[i], daemon_on_signal, daemon);
    return result >= 0 || error_set_errno(error, -result, "cannot start the event loop");
}

static bool daemon_init(struct daemon *daemon, struct error *error)
{
    const struct daemon_options *options = daemon->options;
    service_init(&daemon->service);
    if (!daemon_start_loop(daemon, error) ||
        !displays_init(&daemon->displays, daemon->loop, options->device, options->frames, error))
        return false;
    daemon->opening.loop = daemon->loop;

    struct content_listener listener = {
        .offer = daemon_on_offer,
        .fail = options->frames ? daemon_on_failure : NULL,
        .data = daemon,
    };
    daemon->content = content_create(daemon->loop, options->path, listener, error);
    if (!daemon->content)
        return false;
    programme_init(&daemon->programme, daemon->content, &daemon->displays, clock_now());

    struct error reason;
    daemon->control = control_create(daemon->loop, daemon->content,
                                     (struct control_listener){daemon_describe, daemon}, &reason);
    if (!daemon->control)
        log_warning("%s; going on without status, screenshot and apply", reason.text);

    displays_step(&daemon->displays, clock_now());
    if (options->device && !daemon->displays.cards)
        return error_set(error, "%s", daemon->displays.problem.text);
    return true;
}

static void daemon_finish(struct daemon *daemon)
{
    service_stop(&daemon->service);
    input_destroy(daemon->input);
    control_destroy(daemon->control);
    opening_finish(&daemon->opening);
    displays_finish(&daemon->displays);
    programme_finish(&daemon->programme);
    content_destroy(daemon->content);
    sd_event_unref(daemon->loop);
}

// Whether each screen that is open and works has had this many frames.
static bool daemon_has_shown(const struct daemon *daemon, uint64_t frames)
{
    for (size_t i = 0; i < daemon->displays.output_count; i++) {
        const struct output *output = daemon->displays.outputs[i];
        if (output_is_active(output) && output->tally.frames < frames)
            return false;
    }
    return true;
}

// With --frames: fails where waiting might never end, and stops when they are all out.
static bool daemon_count_frames(struct daemon *daemon, struct error *error)
{
    const char *problem = report_find_problem(&daemon->displays);
    if (problem)
        return error_set(error, "%s", problem);
    if (!daemon_has_shown(daemon, daemon->options->frames))
        return true;
    daemon->stopping = true;
    for (size_t i = 0; i < daemon->displays.output_count; i++)
        if (daemon->displays.outputs[i]->tally.frames)
            return true;
    return error_set(error, "there are no frames to count outside the config's hours");
}

// Logs a text once it has stood for `delay`. Returns when to call again.
static int64_t concern_follow(struct concern *concern, const char *lead, const char *text,
                              int64_t delay, int64_t now)
{
    if (strcmp(text, concern->seen.text) != 0) {
        error_set(&concern->seen, "%s", text);
        concern->log_at = *text ? now + delay : NEVER;
    }
    if (now >= concern->log_at) {
        log_warning("%s%s", lead, text);
        concern->log_at = NEVER;
    }
    return concern->log_at;
}

// Returns when to call again.
static int64_t daemon_log_concerns(struct daemon *daemon, int64_t now)
{
    const struct displays *displays = &daemon->displays;
    struct error strays;
    report_find_strays(displays, daemon->programme.show, &strays);
    int64_t delay = daemon->service.supervised ? BOOT_TIME : 0;
    int64_t problem_at = concern_follow(&daemon->problem, displays->output_count ? "" : "waiting: ",
                                        displays->problem.text, delay, now);
    int64_t strays_at = concern_follow(&daemon->strays, "", strays.text, delay, now);
    return MIN(problem_at, strays_at);
}

static void daemon_report(struct daemon *daemon)
{
    if (!daemon->started && daemon_has_shown(daemon, 1)) {
        // Opening the input devices takes a while, which the first frame should not wait for.
        struct error error;
        daemon->started = true;
        daemon->input = input_create(daemon->loop, &daemon->displays, &error);
        if (!daemon->input)
            log_warning("%s", error.text);
    }
    if (daemon->service.supervised) {
        char status[sizeof daemon->service.status];
        report_summarise(&daemon->displays, status, sizeof status);
        service_report(&daemon->service, daemon->started, status);
    }
}

// Returns when to call again if no event comes first.
static int64_t daemon_step(struct daemon *daemon)
{
    struct displays *displays = &daemon->displays;
    int64_t start = clock_now();
    int64_t next = displays_step(displays, start);
    opening_step(&daemon->opening, displays, daemon->programme.epoch, start);

    bool overdue = false;
    for (size_t i = 0; i < displays->output_count; i++) {
        struct output *output = displays->outputs[i];
        int64_t wanted = frames_step(output, clock_now());
        next = MIN(next, output->screen.pipe->device->lost ? start : wanted);
        overdue = overdue || output->stuck;
    }

    // Where frames leave no time between them, uploads still get a fifth.
    int64_t now = clock_now();
    int64_t work = programme_step(&daemon->programme, now, now + MAX(WORK_TIME, (now - start) / 4));
    int64_t ping = service_ping(&daemon->service, !overdue, now);
    return daemon->opening.due ? now : MIN(next, MIN(work, ping));
}

// sd-event handles one event a call. All that are ready get their turn before the next frame.
static bool daemon_wait(struct daemon *daemon, int64_t until, struct error *error)
{
    int64_t left = until - clock_now();
    int64_t wait = left > 0 ? (left - 1) / MICROSECOND + 1 : 0;
    int result = sd_event_run(daemon->loop, until == NEVER ? UINT64_MAX : (uint64_t)wait);
    int64_t end = clock_now() + WORK_TIME;
    while (result > 0 && (result = sd_event_run(daemon->loop, 0)) > 0 && clock_now() < end)
        continue;
    return result >= 0 || error_set_errno(error, -result, "the event loop failed");
}

static bool daemon_loop(struct daemon *daemon, struct error *error)
{
    while (!daemon->stopping) {
        int64_t next = daemon_step(daemon);
        if (daemon->options->frames && !daemon_count_frames(daemon, error))
            return false;
        if (daemon->stopping)
            break;
        daemon_report(daemon);
        int64_t log_at = daemon_log_concerns(daemon, clock_now());
        if (!daemon_wait(daemon, MIN(next, log_at), error))
            return false;
    }
    report_print_figures(&daemon->displays);
    return !daemon->failed;
}

bool daemon_run(const struct daemon_options *options, struct error *error)
{
    struct daemon daemon = {.options = options, .problem.log_at = NEVER, .strays.log_at = NEVER};
    *error = (struct error){0};
    bool done = daemon_init(&daemon, error) && daemon_loop(&daemon, error);
    daemon_finish(&daemon);
    return done;
}
