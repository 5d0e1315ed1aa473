// Holds docs/config.md to the table of keys.
#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "config/color.h"
#include "config/keys.h"

// Whether the cell says "LOW to HIGH", however it spells the numbers.
static bool gives_range(const char *cell, const struct key *key)
{
    for (const char *at = cell; *at; at++) {
        char *end = NULL;
        if (at[-1] == ' ' && strtod(at, &end) == key->low && end > at &&
            strncmp(end, " to ", 4) == 0 && strtod(end + 4, NULL) == key->high)
            return true;
    }
    return false;
}

static void require_quoted(const char *cell, const char *word, const struct key *key)
{
    char *quoted = memory_format("`%s`", word);
    if (!strstr(cell, quoted))
        fail_msg("the row of '%s' should have %s in '%s'", key->name, quoted, cell);
    free(quoted);
}

static void check_row(const char *part, const struct key *key)
{
    char *start = memory_format("\n| `%s` |", key->name);
    const char *found = strstr(part, start);
    if (!found)
        fail_msg("the key '%s' has no row", key->name);
    char *row = strndup(found + strlen(start), strcspn(found + strlen(start), "\n"));
    char *rest = row;
    const char *fallback = strsep(&rest, "|");
    const char *values = strsep(&rest, "|");

    if (key->fallback)
        require_quoted(fallback, key->fallback, key);
    for (const char *const *choice = key->choices; choice && *choice; choice++)
        require_quoted(values, *choice, key);
    if (key->low < key->high && key->read != value_colors && !gives_range(values + 1, key))
        fail_msg("the row of '%s' should give the range %g to %g", key->name, key->low, key->high);
    free(row);
    free(start);
}

static void test_every_key_has_its_row(void **state)
{
    (void)state;
    size_t size;
    char *manual = file_read("docs/config.md", 1 << 20, &size, &(struct error){0});
    assert_non_null(manual);
    for (const struct section_kind *kind = config_kinds; kind->name; kind++) {
        char *heading = memory_format("\n## `[%s]`\n", kind->name);
        const char *start = strstr(manual, heading);
        assert_non_null(start);
        char *part = strndup(start, (size_t)(strstr(start + 1, "\n## ") - start));

        size_t keys = 0;
        size_t rows = 0;
        for (; kind->keys[keys].name; keys++)
            check_row(part, &kind->keys[keys]);
        for (const char *at = part; (at = strstr(at + 1, "\n| `"));)
            rows++;
        assert_int_equal(rows, keys);
        free(part);
        free(heading);
    }
    free(manual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_every_key_has_its_row)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
