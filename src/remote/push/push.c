#include "remote/push/push.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/quote.h"
#include "remote/push/session.h"

enum {
    DETAIL_LIMIT = 1000, // bytes
    // A host that is switched off would otherwise hold its place for minutes.
    LOGIN_SECONDS = 60,
    PROGRESS_MILLISECONDS = 100,
    EXIT_MILLISECONDS = 1, // between looks at an ssh that has closed its output
};

struct slot {
    struct session *session; // NULL when free
    int64_t started;
};

struct run {
    const struct push *push;
    struct session *sessions;
    size_t started;
    struct slot slots[PUSH_JOBS_LIMIT];
    bool terminal, interactive;
    int64_t drawn;
};

static void run_draw(struct run *run)
{
    // ssh may be asking the user something.
    if (!run->terminal || (run->interactive && !run->sessions[0].greeted) ||
        clock_now() - run->drawn < PROGRESS_MILLISECONDS * MILLISECOND)
        return;
    run->drawn = clock_now();
    size_t counts[SESSION_UNREACHABLE + 1] = {0};
    double sent = 0;
    double wanted = 0;
    for (size_t i = 0; i < run->push->host_count; i++) {
        counts[run->sessions[i].state]++;
        sent += (double)run->sessions[i].bytes_sent;
        wanted += (double)run->sessions[i].bytes_wanted;
    }
    fprintf(stderr, "\r%zu of %zu shown, %zu failed, %zu under way; %.1f of %.1f MB sent\033[K",
            counts[SESSION_SHOWN], run->push->host_count,
            counts[SESSION_REFUSED] + counts[SESSION_UNREACHABLE], counts[SESSION_RUNNING],
            sent / 1e6, wanted / 1e6);
}

// Keeps the slot busy while hosts are left, and says whether it is.
static bool run_tend(struct run *run, struct slot *slot)
{
    struct session *session = slot->session;
    if (session && session->state == SESSION_RUNNING) {
        unsigned limit = run->push->seconds;
        if (!session->greeted && !run->interactive && limit > LOGIN_SECONDS)
            limit = LOGIN_SECONDS;
        if (clock_now() - slot->started > limit * SECOND)
            session_expire(session, limit);
    }
    while (!slot->session || slot->session->state != SESSION_RUNNING) {
        if (run->started == run->push->host_count)
            return false;
        *slot = (struct slot){&run->sessions[run->started++], clock_now()};
        session_start(slot->session, run->interactive);
    }
    return true;
}

// Waits for something to do and does it. Returns false once every host has ended.
static bool run_step(struct run *run)
{
    struct pollfd waits[PUSH_JOBS_LIMIT];
    struct session *running[PUSH_JOBS_LIMIT];
    size_t count = 0;
    int timeout = PROGRESS_MILLISECONDS;
    for (size_t i = 0; i < run->push->jobs; i++) {
        if (!run_tend(run, &run->slots[i]))
            continue;
        running[count] = run->slots[i].session;
        waits[count] = session_poll(running[count]);
        timeout = waits[count++].fd < 0 ? EXIT_MILLISECONDS : timeout;
    }
    if (count == 0)
        return false;
    run_draw(run);
    poll(waits, count, timeout);
    for (size_t i = 0; i < count; i++)
        if (waits[i].revents || waits[i].fd < 0)
            session_step(running[i]);
    return true;
}

// A host's words stay on their own line of the report, and cannot steer the terminal.
static void detail_print(const char *text)
{
    size_t room = DETAIL_LIMIT;
    for (const char *before = ""; *(text += strspn(text, "\r\n")) && room > 0; before = "; ") {
        size_t length = MIN(strcspn(text, "\r\n"), room);
        fputs(before, stdout);
        quote_print(stdout, QUOTE_TERMINAL, text, length);
        text += length;
        room -= length;
    }
    fputs(*text ? "..." : "", stdout);
}

static void session_report(const struct session *session)
{
    static const char *const words[] = {
        [SESSION_SHOWN] = "shown",
        [SESSION_REFUSED] = "refused:",
        [SESSION_UNREACHABLE] = "unreachable:",
    };
    printf("%s: %s ", session->host, words[session->state]);
    detail_print(session->detail ? session->detail : "");
    if (session->state == SESSION_SHOWN)
        printf(", %zu file%s sent", session->files_wanted, session->files_wanted == 1 ? "" : "s");
    putchar('\n');
}

bool push_run(const struct push *push, const struct offer *offer)
{
    struct run run = {
        .push = push,
        .sessions = memory_allocate(push->host_count, sizeof *run.sessions),
        .terminal = isatty(STDERR_FILENO),
    };
    // Several hosts would all ask their questions at once.
    run.interactive = run.terminal && push->host_count == 1;
    for (size_t i = 0; i < push->host_count; i++)
        run.sessions[i] = (struct session){.host = push->hosts[i], .offer = offer};
    while (run_step(&run))
        continue;
    if (run.drawn > 0)
        fputs("\r\033[K", stderr);

    bool shown = true;
    for (size_t i = 0; i < push->host_count; i++) {
        session_report(&run.sessions[i]);
        shown &= run.sessions[i].state == SESSION_SHOWN;
        session_finish(&run.sessions[i]);
    }
    free(run.sessions);
    return shown;
}
