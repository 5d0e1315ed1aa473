// Pieces of a user's text: trimming them, comparing them and quoting them in messages.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct span {
    const char *start, *end;
};

// The arguments for "%.*s", cut short where the span is long.
#define SPAN_SHOWN(span) span_shown_length(span), (span).start

struct span span_of(const char *text);
int span_shown_length(struct span span);
char *span_copy(struct span span);

static inline size_t span_length(struct span span)
{
    return (size_t)(span.end - span.start);
}

// The bytes in the space, tab, line feed or no-break space that a span starts with, or 0.
static inline size_t span_space(struct span span)
{
    if (span.start == span.end)
        return 0;
    if (*span.start == ' ' || *span.start == '\t' || *span.start == '\n' || *span.start == '\f')
        return 1;
    return span_length(span) >= 2 && span.start[0] == '\xc2' && span.start[1] == '\xa0' ? 2 : 0;
}

static inline void span_skip_spaces(struct span *span)
{
    for (size_t space; (space = span_space(*span)) > 0;)
        span->start += space;
}

// Moves past spaces and at most one comma, and says whether there was a comma.
bool span_skip_separator(struct span *span);

struct span span_trim(struct span span);

// Drops one pair of straight or curly quotes.
struct span span_unquote(struct span span);

// Past the closing quote where the span starts with a quoted text; otherwise its start.
const char *span_after_quoted(struct span span);

// Moves past `prefix`, in any letter case, if the span starts with it.
bool span_take(struct span *span, const char *prefix);

// Takes what comes before the first space, or before the first of the characters `stops`.
struct span span_take_word(struct span *span, const char *stops);

// Whether it is `word`, in any letter case, and with "colour" for "color".
bool span_is(struct span span, const char *word);

bool span_is_utf8(struct span span);

// Finds the word that a misspelt one most likely means. Start it as {.typed = span}.
struct guess {
    struct span typed;
    const char *word; // NULL while nothing is close
    size_t distance;
    char list[640]; // every word so far, with commas
};

void guess_consider(struct guess *guess, const char *word);

// "did you mean WORD?", or else "the NOUN are A, B, C". It lasts as long as the guess.
const char *guess_advice(struct guess *guess, const char *noun);
