// Lines on standard error, marked with their priority when that is the journal.
#pragma once

#include <syslog.h>

// Control characters in the message are shown as '?', and each of its lines gets the priority.
// Debug lines appear only when VITRINE_DEBUG is set.
__attribute__((format(printf, 2, 3))) void log_write(int priority, const char *format, ...);

// The file that is being worked on, for the limits that end the process wherever it is. The path
// must last until the next is set; "" is none. Returns the one before.
const char *log_set_subject(const char *path);
// Safe in a signal handler.
const char *log_subject(void);

#define log_error(...) log_write(LOG_ERR, __VA_ARGS__)
#define log_warning(...) log_write(LOG_WARNING, __VA_ARGS__)
#define log_info(...) log_write(LOG_INFO, __VA_ARGS__)
#define log_debug(...) log_write(LOG_DEBUG, __VA_ARGS__)
