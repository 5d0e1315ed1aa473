#include "config/span.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"

enum {
    SHOWN_LIMIT = 48,
};

struct span span_of(const char *text)
{
    return (struct span){text, text + strlen(text)};
}

int span_shown_length(struct span span)
{
    size_t length = 0;
    while (length < span_length(span) && length < SHOWN_LIMIT && span.start[length] != '\n')
        length++;
    while (length > 0 && length < span_length(span) && (span.start[length] & 0xc0) == 0x80)
        length--;
    return (int)length;
}

char *span_copy(struct span span)
{
    return memcpy(memory_allocate(span_length(span) + 1, 1), span.start, span_length(span));
}

bool span_skip_separator(struct span *span)
{
    span_skip_spaces(span);
    bool comma = span->start < span->end && *span->start == ',';
    span->start += comma;
    span_skip_spaces(span);
    return comma;
}

struct span span_trim(struct span span)
{
    span_skip_spaces(&span);
    for (size_t size = 1; size <= 2 && size <= span_length(span); size++)
        if (span_space((struct span){span.end - size, span.end}) == size) {
            span.end -= size;
            size = 0;
        }
    return span;
}

// Gives what is between the quotes that the span starts with, and moves past them.
static bool span_take_quoted(struct span *span, struct span *inner)
{
    static const char *const pairs[][2] = {
        {"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"„", "“"},
    };
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        *inner = *span;
        size_t length = strlen(pairs[i][1]);
        if (span_take(inner, pairs[i][0]) &&
            (inner->end = memmem(inner->start, span_length(*inner), pairs[i][1], length))) {
            span->start = inner->end + length;
            return true;
        }
    }
    return false;
}

struct span span_unquote(struct span span)
{
    struct span rest = span;
    struct span inner;
    return span_take_quoted(&rest, &inner) && rest.start == rest.end ? inner : span;
}

const char *span_after_quoted(struct span span)
{
    struct span inner;
    span_take_quoted(&span, &inner);
    return span.start;
}

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool span_take(struct span *span, const char *prefix)
{
    const char *at = span->start;
    for (; *prefix; at++, prefix++)
        if (at == span->end || lower(*at) != lower(*prefix))
            return false;
    span->start = at;
    return true;
}

struct span span_take_word(struct span *span, const char *stops)
{
    const char *start = span->start;
    while (span->start < span->end && !span_space(*span) && !strchr(stops, *span->start))
        span->start++;
    return (struct span){start, span->start};
}

bool span_is(struct span span, const char *word)
{
    while (*word && span.start < span.end) {
        if (*word == 'c' && strncmp(word, "color", 5) == 0 && span_take(&span, "colour"))
            word += 5;
        else if (lower(*span.start++) != lower(*word++))
            return false;
    }
    return !*word && span.start == span.end;
}

bool span_is_utf8(struct span span)
{
    while (span.start < span.end && isascii(*span.start))
        span.start++;
    if (span.start == span.end)
        return true;

    // This pair is built into the C library, so it needs no files.
    iconv_t converter = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)converter == -1)
        memory_fail();
    char *input = (char *)span.start;
    size_t left = span_length(span);
    for (bool more = true; more;) {
        wchar_t scratch[256];
        char *output = (char *)scratch;
        size_t room = sizeof scratch;
        more = iconv(converter, &input, &left, &output, &room) == (size_t)-1 && errno == E2BIG;
    }
    iconv_close(converter);
    return left == 0;
}

// Letters added, dropped, changed or swapped with a neighbour. Both words are short.
static size_t edit_distance(struct span typed, struct span word)
{
    uint8_t table[SHOWN_LIMIT + 1][SHOWN_LIMIT + 1] = {0};
    const char *a = typed.start;
    const char *b = word.start;
    size_t last = 0;
    for (size_t i = 0; i <= span_length(typed); i++)
        for (size_t j = 0; j <= span_length(word); j++) {
            last = MAX(i, j);
            if (i > 0 && j > 0) {
                last = table[i - 1][j - 1] + (lower(a[i - 1]) != lower(b[j - 1]) ? 1U : 0U);
                last = MIN(last, MIN(table[i - 1][j], table[i][j - 1]) + 1U);
            }
            if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) &&
                lower(a[i - 2]) == lower(b[j - 1]))
                last = MIN(last, table[i - 2][j - 2] + 1U);
            table[i][j] = (uint8_t)last;
        }
    return last;
}

void guess_consider(struct guess *guess, const char *word)
{
    size_t used = strlen(guess->list);
    if (used + strlen(word) + sizeof ", " <= sizeof guess->list)
        snprintf(guess->list + used, sizeof guess->list - used, "%s%s", used ? ", " : "", word);

    size_t length = MAX(span_length(guess->typed), strlen(word));
    if (length > SHOWN_LIMIT)
        return;
    size_t distance = edit_distance(guess->typed, span_of(word));
    if (distance <= (length + 1) / 3 && (!guess->word || distance < guess->distance)) {
        guess->word = word;
        guess->distance = distance;
    }
}

const char *guess_advice(struct guess *guess, const char *noun)
{
    char list[sizeof guess->list];
    memcpy(list, guess->list, sizeof list);
    if (guess->word)
        snprintf(guess->list, sizeof guess->list, "did you mean '%s'?", guess->word);
    else
        snprintf(guess->list, sizeof guess->list, "the %.20s are %.600s", noun, list);
    return guess->list;
}
