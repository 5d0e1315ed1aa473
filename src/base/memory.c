#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/log.h"

void memory_fail(void)
{
    struct rlimit data = {.rlim_cur = RLIM_INFINITY}, space = data;
    getrlimit(RLIMIT_DATA, &data);
    getrlimit(RLIMIT_AS, &space);
    rlim_t limit = MIN(data.rlim_cur, space.rlim_cur);
    char named[64] = "";
    if (limit != RLIM_INFINITY)
        snprintf(named, sizeof named, " at the limit of %llu MiB", (unsigned long long)limit >> 20);
    log_error("%s%sout of memory%s; use a smaller model or picture", log_subject(),
              *log_subject() ? ": " : "", named);
    _exit(1);
}

void *memory_allocate(size_t count, size_t size)
{
    void *data = calloc(count ? count : 1, size ? size : 1);
    if (!data)
        memory_fail();
    return data;
}

void *memory_resize(void *data, size_t count, size_t size)
{
    data = reallocarray(data, count ? count : 1, size ? size : 1);
    if (!data)
        memory_fail();
    return data;
}

void *memory_copy(const void *data, size_t count, size_t size)
{
    void *copy = memory_resize(NULL, count, size);
    return count ? memcpy(copy, data, count * size) : copy;
}

char *memory_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        memory_fail();
    return text;
}

void *array_extend_untyped(void *items, size_t *count, size_t *capacity, size_t size, size_t n)
{
    char *data;
    memcpy(&data, items, sizeof data);
    size_t needed;
    if (__builtin_add_overflow(*count, n, &needed))
        memory_fail();
    if (!data || needed > *capacity) {
        size_t grown = *capacity + *capacity / 2 + 8;
        *capacity = needed > grown ? needed : grown;
        data = memory_resize(data, *capacity, size);
        memcpy(items, &data, sizeof data);
    }
    char *added = data + *count * size;
    *count = needed;
    return memset(added, 0, n * size);
}
