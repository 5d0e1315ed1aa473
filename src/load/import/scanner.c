#include "load/import/scanner.h"

#include <string.h>

#include "base/memory.h"
#include "load/import/number.h"

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

// Control characters count as blanks, which takes in tabs and the ^Z that ends a DOS file.
static bool is_space(char c)
{
    return (unsigned char)c <= ' ';
}

static bool is_joint(const struct scanner *scanner, const char *at)
{
    return *at == '\\' && scanner->joins_lines && is_line_end(at[1]);
}

static void pass_line_end(struct scanner *scanner)
{
    scanner->at += scanner->at[0] == '\r' && scanner->at[1] == '\n' ? 2 : 1;
    scanner->line++;
}

static void skip_blanks(struct scanner *scanner)
{
    while (scanner->at < scanner->end && !is_line_end(*scanner->at)) {
        if (is_space(*scanner->at)) {
            scanner->at++;
        } else if (is_joint(scanner, scanner->at)) {
            scanner->at++;
            pass_line_end(scanner);
        } else {
            break;
        }
    }
}

void scanner_pass_rest(struct scanner *scanner)
{
    while (scanner->at < scanner->end && !is_line_end(*scanner->at))
        scanner->at++;
}

struct scanner scanner_start(const struct source *file)
{
    size_t mark = strncmp(file->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (struct scanner){.at = file->data + mark, .end = file->data + file->size, .line = 1};
}

bool scanner_has_more(struct scanner *scanner)
{
    skip_blanks(scanner);
    return !is_space(*scanner->at) && *scanner->at != '#';
}

bool scanner_next_line(struct scanner *scanner)
{
    scanner_pass_rest(scanner);
    if (scanner->at < scanner->end)
        pass_line_end(scanner);
    return scanner->at < scanner->end;
}

bool scanner_skip_space(struct scanner *scanner)
{
    for (skip_blanks(scanner); is_line_end(*scanner->at); skip_blanks(scanner))
        pass_line_end(scanner);
    return scanner->at < scanner->end;
}

struct word scanner_word(struct scanner *scanner)
{
    skip_blanks(scanner);
    const char *start = scanner->at;
    while (!is_space(*scanner->at) && !is_joint(scanner, scanner->at))
        scanner->at++;
    return (struct word){start, (size_t)(scanner->at - start)};
}

char *scanner_rest(struct scanner *scanner)
{
    skip_blanks(scanner);
    const char *start = scanner->at;
    scanner_pass_rest(scanner);
    const char *end = scanner->at;
    while (end > start && is_space(end[-1]))
        end--;
    return memory_format("%.*s", (int)(end - start), start);
}

bool scanner_number(struct scanner *scanner, double *value)
{
    skip_blanks(scanner);
    double number;
    const char *end = number_parse(scanner->at, scanner->end, &number);
    if (!end || !(is_space(*end) || *end == '#' || is_joint(scanner, end)))
        return false;
    scanner->at = end;
    *value = number;
    return true;
}

int scanner_numbers(struct scanner *scanner, double *values, int most)
{
    int count = 0;
    while (count < most && scanner_number(scanner, &values[count]))
        count++;
    return count;
}

bool scanner_fail(struct scanner *scanner, const char *expected, struct error *error)
{
    struct word word = scanner_word(scanner);
    if (scanner->at == scanner->end)
        return error_set(error, "is cut off where %s should be; copy or export it again", expected);
    if (word.length == 0)
        return error_set(error, "the line ends where %s should be", expected);
    return error_set(error, "\"%.*s\" stands where %s should be", WORD_FORMAT(word), expected);
}

bool word_is(struct word word, const char *text)
{
    for (size_t i = 0; i < word.length; i++) {
        char c = word.text[i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != text[i])
            return false;
    }
    return text[word.length] == '\0';
}
