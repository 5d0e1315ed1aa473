// Lines on standard error, marked with their priority when that is the journal.
#pragma once

#include <syslog.h>

// Control characters in the message are shown as '?', and each of its lines gets the priority.
// Debug lines appear only when VITRINE_DEBUG is set.
__attribute__((format(printf, 2, 3))) void log_write(int priority, const char *format, ...);

#define log_error(...) log_write(LOG_ERR, __VA_ARGS__)
#define log_warning(...) log_write(LOG_WARNING, __VA_ARGS__)
#define log_info(...) log_write(LOG_INFO, __VA_ARGS__)
#define log_debug(...) log_write(LOG_DEBUG, __VA_ARGS__)
