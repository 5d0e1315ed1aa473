#include "device/notice.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/log.h"

void notice_add(const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *at = text; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = '?';

    log_warning("%s", text);
    FILE *file = fopen(NOTICE_FOLDER "/device", "ae");
    if (file) {
        fprintf(file, "%s\n", text);
        fclose(file);
    }
}
