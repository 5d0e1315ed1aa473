#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// The arguments may point into `error`, so the text is put together beside it.
static void error_compose(struct error *error, const char *format, va_list arguments,
                          const char *separator, const char *tail)
{
    char text[sizeof error->text];
    vsnprintf(text, sizeof text, format, arguments);
    strncat(text, separator, sizeof text - strlen(text) - 1);
    strncat(text, tail, sizeof text - strlen(text) - 1);
    memcpy(error->text, text, strlen(text) + 1);
}

bool error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_compose(error, format, arguments, "", "");
    va_end(arguments);
    error->code = 0;
    return false;
}

bool error_set_errno(struct error *error, int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_compose(error, format, arguments, ": ", strerror(code));
    va_end(arguments);
    error->code = code;
    return false;
}

bool error_prefix(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_compose(error, format, arguments, "", error->text);
    va_end(arguments);
    return false;
}
