// What every LD_PRELOAD wrapper needs: the wrapped function, and a log for the test to read.
#pragma once

#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The next definition of a function, which is the library's own or another wrapper's.
#define REAL(name)                                           \
    ({                                                       \
        static __typeof__(&(name)) real_;                    \
        real_ ? real_ : (real_ = dlsym(RTLD_NEXT, (#name))); \
    })

// Appends a line to the file that WRAP_LOG names. It allocates nothing.
__attribute__((format(printf, 1, 2))) static inline void note(const char *format, ...)
{
    static int fd = -1;
    const char *path = getenv("WRAP_LOG");
    if (fd < 0 && path)
        fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        return;
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= (int)sizeof line)
        abort();
    line[length++] = '\n';
    if (write(fd, line, (size_t)length) != length)
        abort();
}

// Helper programs run unwrapped; they may even be of another architecture.
__attribute__((constructor)) static void wrap_spare_children(void)
{
    unsetenv("LD_PRELOAD");
}
