#include "remote/scan.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

bool scan_word(const char **at, const char *word)
{
    if (strncmp(*at, word, strlen(word)) != 0)
        return false;
    *at += strlen(word);
    return true;
}

bool scan_number(const char **at, uint64_t *number)
{
    size_t digits = strspn(*at, "0123456789");
    if (digits == 0 || digits > 19)
        return false;
    *number = strtoull(*at, NULL, 10);
    *at += digits;
    return true;
}

bool scan_until(const char **at, char end, char **text)
{
    size_t length = strcspn(*at, (const char[]){end, '\n', '\0'});
    if ((*at)[length] != end)
        return false;
    *text = memcpy(memory_allocate(length + 1, 1), *at, length);
    *at += length + 1;
    return true;
}
