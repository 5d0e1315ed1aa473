#include "config/ini.h"

#include <string.h>

#include "config/color.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    TAB_COLUMNS = 8,
};

bool ini_start(struct ini *ini)
{
    struct span text = ini->rest;
    const char *nul = memchr(text.start, 0, span_length(text));
    bool paired = nul && nul < text.start + 2 && span_length(text) >= 4 && !nul[2] && nul[1];
    if (paired || span_take(&text, "\xff\xfe") || span_take(&text, "\xfe\xff"))
        return report_add(ini->report, 1, "this is UTF-16 text; save the file as UTF-8");
    if (span_take(&text, "{\\rtf"))
        return report_add(ini->report, 1, "this is rich text (RTF); save the file as plain text");
    if (nul)
        return report_add(ini->report, value_line_of(text.start, 1, nul),
                          "this is not text, as it holds a zero byte; save it as plain UTF-8 text");
    return true;
}

static bool ini_read_line(struct ini *ini, struct ini_line *line)
{
    struct span *rest = &ini->rest;
    if (rest->start == rest->end)
        return false;
    span_take(rest, BYTE_ORDER_MARK);
    struct span text = {rest->start, rest->start};
    while (text.end < rest->end && *text.end != '\n' && *text.end != '\r')
        text.end++;
    rest->start = text.end;
    if (!span_take(rest, "\r\r\n") && !span_take(rest, "\r\n") && !span_take(rest, "\n"))
        span_take(rest, "\r");

    *line = (struct ini_line){.text = span_trim(text), .number = ++ini->line};
    for (size_t space; (space = span_space(text)) > 0; text.start += space)
        line->indent += *text.start == '\t' ? TAB_COLUMNS - line->indent % TAB_COLUMNS : 1;
    return true;
}

static bool is_comment_mark(char character)
{
    return character == ';' || character == '#';
}

// Cuts a trimmed text at a mark that has a space, or nothing, on both sides.
static struct span without_comment(struct span text)
{
    if (!memchr(text.start, ';', span_length(text)) && !memchr(text.start, '#', span_length(text)))
        return text;
    for (const char *at = span_after_quoted(text); at < text.end; at++) {
        if (!is_comment_mark(*at))
            continue;
        struct span before = span_trim((struct span){text.start, at});
        bool spaced = at == text.start || before.end < at;
        if (spaced && (at + 1 == text.end || span_space((struct span){at + 1, text.end})))
            return before;
    }
    return text;
}

static bool is_hex_colors(struct span text)
{
    return *text.start == '#' && color_is_list(without_comment(text));
}

bool ini_next(struct ini *ini, struct ini_line *line)
{
    while (ini_read_line(ini, line)) {
        if (span_length(line->text) == 0)
            continue;
        if (!is_comment_mark(*line->text.start))
            return true;
        if (is_hex_colors(line->text))
            report_add(ini->report, line->number,
                       "these colours would be read as a comment; indent the line to continue the "
                       "value above, or start it with '; ' to leave it out");
    }
    return false;
}

bool ini_split_section(struct span text, struct span *kind, struct span *name)
{
    const char *close = memchr(text.start, ']', span_length(text));
    if (!span_take(&text, "[") || !close)
        return false;
    struct span inner = span_trim((struct span){text.start, close});
    *kind = span_take_word(&inner, "");
    *name = span_trim(span_unquote(span_trim(inner)));
    struct span after = span_trim((struct span){close + 1, text.end});
    return after.start == after.end || is_comment_mark(*after.start);
}

bool ini_split_key(struct span text, struct span *key, struct span *value)
{
    const char *equals = memchr(text.start, '=', span_length(text));
    if (!equals)
        return false;
    *key = span_trim((struct span){text.start, equals});
    *value = span_trim((struct span){equals + 1, text.end});
    return true;
}

enum line_role {
    LINE_BLANK,
    LINE_COMMENT,
    LINE_CONTINUES,
    LINE_ENDS_VALUE,
};

// No value but a literal one holds '[' or '=' on a later line, so there even a misspelt section or
// key ends it, and is reported as what it is.
static enum line_role indented_role(struct span text)
{
    struct span code = without_comment(text);
    bool assigns = memchr(code.start, '=', span_length(code));
    if (code.start == code.end || *text.start == ';' || span_take(&code, "##") ||
        (*text.start == '#' && assigns))
        return LINE_COMMENT;
    return *text.start == '[' || assigns ? LINE_ENDS_VALUE : LINE_CONTINUES;
}

static enum line_role line_role(const struct ini_line *line, size_t key_indent, ini_knows *knows,
                                const void *context)
{
    if (span_length(line->text) == 0)
        return LINE_BLANK;
    if (line->indent <= key_indent)
        return is_comment_mark(*line->text.start) && !is_hex_colors(line->text) ? LINE_COMMENT
                                                                                : LINE_ENDS_VALUE;
    if (knows)
        return knows(context, line->text) ? LINE_ENDS_VALUE : LINE_CONTINUES;
    return indented_role(line->text);
}

char *ini_take_value(struct ini *ini, const struct ini_line *line, struct span first,
                     ini_knows *knows, const void *context)
{
    ARRAY(char) value = {0};
    struct ini_line next = {.text = first};
    size_t breaks = 0;
    for (enum line_role role = LINE_CONTINUES; role != LINE_ENDS_VALUE;) {
        if (role == LINE_CONTINUES) {
            struct span text = knows ? next.text : without_comment(next.text);
            breaks = knows && value.count == 0 ? 0 : breaks;
            memset(array_extend(&value, breaks), '\n', breaks);
            memcpy(array_extend(&value, span_length(text)), text.start, span_length(text));
            breaks = 0;
        }
        // Skipped lines leave a break, so that a place in the value tells its line in the file.
        breaks += role != LINE_COMMENT || !knows;

        struct ini before = *ini;
        role = ini_read_line(ini, &next) ? line_role(&next, line->indent, knows, context)
                                         : LINE_ENDS_VALUE;
        if (role == LINE_ENDS_VALUE)
            *ini = before;
    }
    array_add(&value);
    return value.items;
}

bool ini_check_encoding(struct ini *ini, struct span text, unsigned line)
{
    if (span_is_utf8(text))
        return true;
    for (const char *end; (end = memchr(text.start, '\n', span_length(text))); line++) {
        if (!span_is_utf8((struct span){text.start, end}))
            break;
        text.start = end + 1;
    }
    return report_add(ini->report, line, "this line is not UTF-8 text; save the file as UTF-8");
}
