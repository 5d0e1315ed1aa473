// What the files of the content module share. content.c takes the calls and events, and decide.c
// works out what follows from them.
#pragma once

#include "base/clock.h"
#include "daemon/content/content.h"
#include "daemon/content/keeper.h"
#include "daemon/content/notice.h"
#include "daemon/content/task.h"
#include "daemon/content/watch.h"

enum verdict {
    VERDICT_NONE, // the config has not been judged yet
    VERDICT_GOOD,
    VERDICT_BAD, // or absent
};

struct content {
    sd_event *loop;
    struct content_listener listener;
    struct site site;
    struct watch *watch;
    struct keeper *keeper;
    struct task config_task, fallback_task;
    sd_event_source *timer;
    void (*settled)(void *data);
    void *settled_data;

    bool has_target;
    struct show_target target;
    struct edition *shown, *offered;
    struct refusals refusals;

    // In these times, 0 stands for never.
    int64_t load_at;        // when to load the config
    int64_t look_at;        // when to look again at files that inotify does not cover
    int64_t wait_step;      // how long the last wait for a writer was
    int64_t impatient_at;   // when a slow first load gets something shown in the meantime
    int64_t notice_at;      // when to look at addresses and problems again
    bool started;           // the config has been loaded before
    bool forced, uncached;  // asked of the next load
    char waiting[PATH_MAX]; // a file that is being written

    enum verdict verdict;
    struct hash judged; // the revision that the verdict is on
    struct error error; // empty where there has never been a config
    uint64_t accepted, refused;

    bool fallback_tried; // since the last change that could alter what comes of it
    bool had_good, had_config;
    bool restore; // an offer was refused, perhaps only after it had taken the screens
    struct notice_minute minute;
    char *notices[EDITION_BUILT_IN + 1]; // what an edition of each origin should carry
};

// The edition on offer, else the one that is shown, else NULL.
const struct edition *content_front(const struct content *content);

// Gives the show to the listener, whose answer may come at once.
void content_hand_over(struct content *content, struct show *show);

// Has content_decide called on the loop's next turn.
void content_wake(struct content *content);

// Starts whatever work is due, and sets the timer for the next.
void content_decide(struct content *content);

bool content_is_busy(const struct content *content);

// Records why the config is not on screen, and logs that once.
void content_condemn(struct content *content, struct hash revision, const char *reason);
