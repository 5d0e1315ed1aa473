// What an installer with only a screen needs to be told, and the problems that other programs leave
// in the notices folder, which is the runtime folder's name with "-notices" after it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    NOTICE_SIZE = 4096,
    NOTICE_CARD_SECONDS = 60,
};

// The lines of every file in the notices folder, each ending in a newline, as many as fit.
void notice_read_problems(const char *runtime, char text[NOTICE_SIZE]);

// Whether the card was edited before this boot.
bool notice_card_was_edited(const char *runtime);

// The minute in which problems are shown after the card was edited.
struct notice_minute {
    bool over;
    bool used;   // something has been shown in it
    int64_t end; // 0 until the first scene is up
};

// It is over from the start where no notices folder exists, or it has been used in this boot.
void notice_minute_init(struct notice_minute *minute, const char *runtime);

// Says that a scene is up. The minute starts again with the first that carries a notice.
void notice_minute_shown(struct notice_minute *minute, const char *runtime, bool with_notice,
                         int64_t now);
bool notice_minute_is_open(struct notice_minute *minute, const char *runtime, int64_t now);

// A caption for the caller to free, or NULL for none. `contact` adds the host's name and addresses.
// `error` and `problems` may be empty.
char *notice_compose(bool contact, const char *error, const char *problems);
