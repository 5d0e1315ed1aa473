// Works out, from the state alone, which work to start.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "base/memory.h"
#include "daemon/content/state.h"

#define NOTICE_PERIOD SECOND
#define RETRY_DELAY SECOND
#define WAIT_STEP_LIMIT SECOND

static bool text_equal(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

static bool time_has_come(int64_t time, int64_t now)
{
    return time && time <= now;
}

// No edition carries a notice before the first is up, so that text never delays the first frame.
static void content_update_notices(struct content *content, int64_t now)
{
    const struct site *site = &content->site;
    if (!content->shown || content->listener.fail || !*site->folder)
        return;
    bool minute = notice_minute_is_open(&content->minute, site->runtime, now);
    bool contact = content->shown->origin == EDITION_BUILT_IN && !content->had_good &&
                   access(site->folder, F_OK) == 0;
    content->notice_at = contact || !content->minute.over ? now + NOTICE_PERIOD : 0;
    char problems[NOTICE_SIZE] = "";
    if (minute)
        notice_read_problems(site->runtime, problems);
    for (size_t origin = 0; origin < LENGTH(content->notices); origin++) {
        bool greet = contact && origin == EDITION_BUILT_IN;
        bool tell = (greet || minute) && origin != EDITION_CONFIG;
        char *notice = notice_compose(greet, tell ? content->error.text : "", problems);
        if (!text_equal(notice, content->notices[origin])) {
            content->fallback_tried = false;
            if (origin == EDITION_CONFIG && content->verdict == VERDICT_GOOD)
                content->load_at = now;
        }
        free(content->notices[origin]);
        content->notices[origin] = notice;
    }
}

static struct edition *content_ask(const struct content *content, enum edition_origin origin)
{
    struct edition *edition = calloc(1, sizeof *edition);
    if (!edition)
        return NULL;
    edition->site = &content->site;
    edition->target = content->target;
    edition->refusals = content->refusals;
    edition->notice = content->notices[origin] ? strdup(content->notices[origin]) : NULL;
    return edition;
}

static void content_start_config(struct content *content, int64_t now)
{
    int inotify_fd = watch_begin(content->watch);
    struct edition *edition = content_ask(content, EDITION_CONFIG);
    const struct edition *shown = content->shown;
    if (edition) {
        edition->first = !content->started;
        edition->forced = content->forced;
        edition->uncached = content->uncached;
        edition->had_config = content->had_config;
        edition->stage_always =
            (content->offered && *content->offered->staged) || keeper_is_busy(content->keeper);
        edition->inotify_fd = inotify_fd;
        edition->followed = watch_trail(content->watch);
        if (shown)
            source_list_copy(&edition->baseline, &shown->list);
    }
    if (!edition || task_start(&content->config_task, edition_make_config, edition) < 0) {
        edition_destroy(edition);
        content->load_at = now + RETRY_DELAY;
        return;
    }
    content->started = true;
    content->load_at = content->look_at = 0;
}

static bool content_wants_fallback(const struct content *content, int64_t now)
{
    const struct edition *shown = content_front(content);
    // Last good is read only once all that was to be stored is there.
    if (content->fallback_tried || content->fallback_task.running ||
        keeper_is_busy(content->keeper) ||
        (content->offered && content->offered->origin == EDITION_CONFIG))
        return false;
    if (!shown)
        return content->verdict == VERDICT_BAD || time_has_come(content->impatient_at, now);
    if (content->verdict == VERDICT_GOOD && !*content->waiting)
        return false;
    enum edition_origin origin = shown->list.count ? EDITION_LAST_GOOD : EDITION_BUILT_IN;
    return memcmp(&shown->target, &content->target, sizeof shown->target) != 0 ||
           !text_equal(shown->notice, content->notices[origin]);
}

static void content_start_fallback(struct content *content, int64_t now)
{
    const struct edition *shown = content_front(content);
    struct edition *edition =
        content_ask(content, shown && shown->list.count ? EDITION_LAST_GOOD : EDITION_BUILT_IN);
    if (edition && shown)
        edition->only = shown->revision;
    if (edition && task_start(&content->fallback_task, edition_make_fallback, edition) == 0) {
        content->fallback_tried = true;
        return;
    }
    edition_destroy(edition);
    content->notice_at = now + RETRY_DELAY;
}

// Loads again unless the file that is awaited is plainly still open.
static void content_look_again(struct content *content, int64_t now)
{
    bool open = *content->waiting && (writer_probe(content->waiting) == WRITER_PRESENT ||
                                      watch_find_open(content->watch));
    content->wait_step =
        content->wait_step < WAIT_STEP_LIMIT / 2 ? 2 * content->wait_step : WAIT_STEP_LIMIT;
    content->look_at = open ? now + content->wait_step : 0;
    if (!open && !content->load_at)
        content->load_at = now;
}

bool content_is_busy(const struct content *content)
{
    return content->load_at || content->config_task.running || content->fallback_task.running ||
           content->offered || *content->waiting || keeper_is_busy(content->keeper);
}

void content_decide(struct content *content)
{
    if (!content->has_target)
        return;
    int64_t now = clock_now();
    content->notice_at = 0;
    if (content->restore && content->shown)
        content_hand_over(content, content->shown->show);
    content_update_notices(content, now);
    if (time_has_come(content->look_at, now))
        content_look_again(content, now);
    if (time_has_come(content->load_at, now) && !content->config_task.running)
        content_start_config(content, now);
    if (content_wants_fallback(content, now))
        content_start_fallback(content, now);

    const int64_t times[] = {content->load_at, content->look_at, content->notice_at,
                             content->shown ? 0 : content->impatient_at};
    int64_t next = NEVER;
    for (size_t i = 0; i < LENGTH(times); i++)
        next = times[i] > now && times[i] < next ? times[i] : next;
    sd_event_source_set_time(content->timer, (uint64_t)(next / MICROSECOND) + 1);
    sd_event_source_set_enabled(content->timer, SD_EVENT_ONESHOT);

    if (content->settled && !content_is_busy(content)) {
        void (*settled)(void *data) = content->settled;
        content->settled = NULL;
        settled(content->settled_data);
    }
}
