// Problems that an installer should hear of. The daemon shows them in its status.
#pragma once

#define NOTICE_FOLDER "run/vitrine-notices"

// Logs one problem and appends it to the notices.
__attribute__((format(printf, 1, 2))) void notice_add(const char *format, ...);
