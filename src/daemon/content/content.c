#include "daemon/content/content.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/folder.h"
#include "base/log.h"
#include "base/memory.h"
#include "daemon/content/state.h"

#define PATIENCE (2 * SECOND)    // with a dark screen, before last good stands in for a slow load
#define POLL_PERIOD (5 * SECOND) // where inotify cannot be had
#define CLOSE_DELAY (10 * MILLISECOND) // a close is reported just before the file counts as closed
#define STILL_DELAY SECOND             // in which a slow writer that went unnoticed writes again

void content_wake(struct content *content)
{
    sd_event_source_set_time(content->timer, 0);
    sd_event_source_set_enabled(content->timer, SD_EVENT_ONESHOT);
}

static int content_on_timer(sd_event_source *source, uint64_t time, void *data)
{
    (void)source, (void)time;
    content_decide(data);
    return 0;
}

static void content_on_change(void *data, int64_t delay)
{
    struct content *content = data;
    content->load_at = clock_now() + delay;
    task_cancel(&content->config_task);
    content_wake(content);
}

void content_condemn(struct content *content, struct hash revision, const char *reason)
{
    if (*reason &&
        (strcmp(content->error.text, reason) != 0 || !hash_equal(content->judged, revision))) {
        log_error("%s", reason);
        content->refused++;
    }
    error_set(&content->error, "%s", reason);
    content->verdict = VERDICT_BAD;
    content->judged = revision;
}

const struct edition *content_front(const struct content *content)
{
    return content->offered ? content->offered : content->shown;
}

void content_hand_over(struct content *content, struct show *show)
{
    content->restore = false;
    // A refusal lets go of the show.
    show_hold(show);
    content->listener.offer(content->listener.data, show);
    show_release(show);
}

static void content_blame(struct content *content)
{
    const struct edition *edition = content_front(content);
    guard_blame(content->site.guard, edition ? &edition->revision : NULL);
}

static void edition_announce(const struct edition *edition)
{
    char revision[HASH_TEXT_SIZE];
    hash_format(edition->revision, revision);
    if (edition->origin == EDITION_CONFIG)
        log_info("%s: revision %s is in use", edition->list.entries[0].path, revision);
    else if (edition->origin == EDITION_LAST_GOOD)
        log_info("the last good sources, revision %s, are in use", revision);
    if (*edition->messages.text)
        log_warning("%s", edition->messages.text);
    if (*edition->store_error.text)
        log_warning("this scene cannot be kept as last good: %s", edition->store_error.text);
}

static void content_adopt(struct content *content, struct edition *edition)
{
    struct edition *before = content->shown;
    if (!before || !hash_equal(before->revision, edition->revision)) {
        edition_announce(edition);
        content->accepted += edition->origin == EDITION_CONFIG;
    } else if (!edition->cacheable && !*edition->messages.text) {
        edition->messages = before->messages;
    }
    if (edition->origin == EDITION_CONFIG && hash_equal(content->judged, edition->revision) &&
        content->verdict == VERDICT_GOOD)
        content->error = (struct error){0};
    content->shown = edition;
    content->had_good |= edition->had_good || edition->origin != EDITION_BUILT_IN;
    content->fallback_tried = false;
    notice_minute_shown(&content->minute, content->site.runtime, edition->notice, clock_now());
    keeper_keep(content->keeper, edition);
    keeper_discard(content->keeper, before);
    content_blame(content);
}

static void content_offer(struct content *content, struct edition *edition)
{
    struct edition *shown = content->shown;
    if (!content->offered && shown && hash_equal(shown->show->checksum, edition->show->checksum)) {
        content_adopt(content, edition);
        return;
    }
    // It was the show that told the displays which target they want, and will be at the next boot.
    if (content->offered && hash_equal(content->offered->revision, edition->revision))
        keeper_cache(content->keeper, content->offered);
    keeper_discard(content->keeper, content->offered);
    content->offered = edition;
    content_blame(content);
    content_hand_over(content, edition->show);
}

static void content_await(struct content *content, const char *path)
{
    path_format(content->waiting, "%s", path);
    content->wait_step = writer_probe(path) == WRITER_UNKNOWN ? STILL_DELAY : CLOSE_DELAY;
    content->look_at = clock_now() + content->wait_step;
}

static void content_judge(struct content *content, struct edition *edition)
{
    content->forced = content->uncached = false;
    content->had_config |= edition->list.count && edition->list.entries[0].kind == SOURCE_FILE;
    if (watch_trail(content->watch)->partial)
        content->look_at = clock_now() + POLL_PERIOD;
    if (edition->outcome == EDITION_MADE) {
        content->verdict = VERDICT_GOOD;
        content->judged = edition->revision;
        task_cancel(&content->fallback_task);
        content_offer(content, edition);
        return;
    }
    if (edition->outcome == EDITION_ABSENT && !*edition->messages.text &&
        (edition->had_good || content->had_good))
        error_set(&edition->messages, "%s: is missing, so the last good scene stays",
                  content->site.config);
    content_condemn(content, edition->revision, edition->messages.text);
    keeper_discard(content->keeper, edition);
}

static void content_on_config(void *data, void *job)
{
    struct content *content = data;
    struct edition *edition = job;
    content_wake(content);
    watch_follow(content->watch, &edition->trail);
    const char *open = edition->outcome == EDITION_WAITING ? edition->messages.text
                                                           : watch_find_open(content->watch);
    *content->waiting = '\0';
    if (open) {
        content_await(content, open);
    } else if (!content->load_at && edition->outcome == EDITION_STALE) {
        content_on_change(content, CLOSE_DELAY);
    } else if (!content->load_at) {
        content_judge(content, edition);
        return;
    }
    keeper_discard(content->keeper, edition);
}

static void content_on_fallback(void *data, void *job)
{
    struct content *content = data;
    struct edition *edition = job;
    content_wake(content);
    const struct edition *shown = content_front(content);
    bool overtaken = edition->messages.code == ECANCELED ||
                     (shown && (!hash_equal(shown->revision, edition->only) ||
                                (content->verdict == VERDICT_GOOD && !*content->waiting)));
    bool hopeless = !shown && content->listener.fail && edition->origin == EDITION_BUILT_IN &&
                    *content->error.text;
    if (!overtaken && !hopeless && edition->outcome == EDITION_MADE) {
        content_offer(content, edition);
        return;
    }
    if (overtaken)
        content->fallback_tried = false;
    else if (edition->origin == EDITION_BUILT_IN && edition->outcome != EDITION_MADE && !shown)
        log_error("%s", edition->messages.text);
    keeper_discard(content->keeper, edition);
    if (!overtaken && !shown && content->listener.fail)
        content->listener.fail(content->listener.data);
}

static void content_on_kept(void *data, struct hash revision, const struct error *error)
{
    struct content *content = data;
    struct edition *shown = content->shown;
    if (*error->text)
        log_warning("this scene cannot be kept as last good: %s", error->text);
    if (shown && shown->list.count && hash_equal(shown->revision, revision)) {
        shown->stored = !*error->text;
        shown->store_error = *error;
    }
    content_wake(content);
}

static void site_find(struct site *site, const char *path)
{
    char state[PATH_MAX];
    folder_find(FOLDER_STATE, true, state);
    folder_find(FOLDER_CACHE, true, site->cache);
    folder_find(FOLDER_RUNTIME, true, site->runtime);
    // Trying a file by hand must not push out what the service falls back on.
    path_format(site->store, "%s/%s", state, path ? "good-file" : "good");
    if (path) {
        path_make_absolute(site->config, path);
    } else {
        folder_find(FOLDER_CONFIG, true, site->folder);
        path_format(site->config, "%s/" FOLDER_CONFIG_NAME, site->folder);
    }
}

static bool content_init(struct content *content, const char *path, struct error *error)
{
    struct site *site = &content->site;
    site_find(site, path);
    site->guard = guard_create(site->runtime);
    notice_minute_init(&content->minute, site->runtime);
    sd_event *loop = content->loop;
    int code = site->guard ? 0 : -ENOMEM;
    if (code >= 0)
        code = task_init(&content->config_task, loop, content_on_config, content);
    if (code >= 0)
        code = task_init(&content->fallback_task, loop, content_on_fallback, content);
    if (code >= 0)
        code = sd_event_add_time(loop, &content->timer, CLOCK_MONOTONIC, UINT64_MAX, 1,
                                 content_on_timer, content);
    if (code < 0)
        return error_set_errno(error, -code, "cannot prepare to load the config");
    content->watch = watch_create(loop, content_on_change, content, error);
    content->keeper = keeper_create(loop, site, content_on_kept, content, error);
    return content->watch && content->keeper;
}

struct content *content_create(sd_event *loop, const char *path, struct content_listener listener,
                               struct error *error)
{
    struct content *content = calloc(1, sizeof *content);
    if (!content) {
        error_set_errno(error, ENOMEM, "cannot prepare to load the config");
        return NULL;
    }
    content->loop = loop;
    content->listener = listener;
    content->load_at = clock_now();
    if (content_init(content, path, error))
        return content;
    content_destroy(content);
    return NULL;
}

void content_destroy(struct content *content)
{
    if (!content)
        return;
    struct edition *editions[] = {task_finish(&content->config_task),
                                  task_finish(&content->fallback_task), content->offered,
                                  content->shown};
    for (size_t i = 0; i < LENGTH(editions); i++)
        keeper_discard(content->keeper, editions[i]);
    keeper_destroy(content->keeper);
    watch_destroy(content->watch);
    guard_destroy(content->site.guard);
    sd_event_source_disable_unref(content->timer);
    for (size_t i = 0; i < LENGTH(content->notices); i++)
        free(content->notices[i]);
    free(content);
}

void content_set_target(struct content *content, const struct show_target *target)
{
    if (content->has_target && memcmp(&content->target, target, sizeof *target) == 0)
        return;
    if (!content->has_target && !content->listener.fail)
        content->impatient_at = clock_now() + PATIENCE;
    content->has_target = true;
    content->target = *target;
    content->refusals = (struct refusals){0};
    content->fallback_tried = false;
    content_on_change(content, 0);
}

static bool edition_has_show(const struct edition *edition, const struct show *show)
{
    return edition && hash_equal(edition->show->checksum, show->checksum);
}

void content_accept(struct content *content, const struct show *show)
{
    struct edition *edition = content->offered;
    if (!edition_has_show(edition, show))
        return;
    content->offered = NULL;
    content_adopt(content, edition);
    content_wake(content);
}

void content_refuse(struct content *content, const struct show *show, const struct error *reason)
{
    struct edition **place =
        edition_has_show(content->offered, show) ? &content->offered : &content->shown;
    struct edition *edition = *place;
    if (!edition_has_show(edition, show))
        return;
    *place = NULL;
    content->restore = content->shown != NULL;
    if (edition->origin == EDITION_CONFIG && hash_equal(content->judged, edition->revision))
        content_condemn(content, edition->revision, reason->text);
    else
        log_error("%s", reason->text);
    // There is nothing to fall back on after the built-in scene.
    bool last = edition->origin == EDITION_BUILT_IN;
    content->fallback_tried = last || (content->shown && edition->origin != EDITION_CONFIG);
    struct hash *revisions = content->refusals.revisions;
    memmove(revisions + 1, revisions, sizeof content->refusals - sizeof *revisions);
    revisions[0] = edition->revision;
    keeper_discard(content->keeper, edition);
    content_blame(content);
    content_wake(content);
    if (last && !content->shown && content->listener.fail)
        content->listener.fail(content->listener.data);
}

static void content_force(struct content *content)
{
    content->forced = true;
    content->fallback_tried = false;
    watch_forget_writers(content->watch);
    content_on_change(content, 0);
}

void content_reload(struct content *content)
{
    content->uncached = true;
    content_force(content);
}

void content_apply(struct content *content, void (*settled)(void *data), void *data)
{
    content->settled = settled;
    content->settled_data = data;
    if (settled)
        content_force(content);
}

static const char *text_or_null(const char *text)
{
    return *text ? text : NULL;
}

void content_describe(const struct content *content, struct content_status *status)
{
    const struct edition *shown = content->shown;
    bool sourced = shown && shown->list.count;
    bool current = sourced && content->verdict == VERDICT_GOOD && !*content->error.text &&
                   shown->origin == EDITION_CONFIG;
    *status = (struct content_status){
        .path = content->site.config,
        .takes_folder = *content->site.folder,
        .origin = current   ? "config"
                  : sourced ? "last good"
                  : shown   ? "built-in"
                            : "nothing",
        .busy = content_is_busy(content),
        .stored = shown && shown->stored,
        .accepted = content->accepted,
        .refused = content->refused,
        .error = text_or_null(content->error.text),
        .waiting = text_or_null(content->waiting),
        .warnings = shown ? shown->messages.text : "",
        .store_error = shown ? text_or_null(shown->store_error.text) : NULL,
        .runtime = content->site.runtime,
    };
    if (sourced)
        hash_format(shown->revision, status->revision);
    else
        snprintf(status->revision, sizeof status->revision, "%s", status->origin);
}
