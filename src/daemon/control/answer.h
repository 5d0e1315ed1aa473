// The replies that can be given at once.
#pragma once

#include "daemon/control/status.h"

// Writes the reply to a request line. Returns a descriptor to send with it and then close, or -1.
int answer_print(const struct status *status, const char *request, FILE *stream);

// The reply to CONTROL_APPLY, once the content has settled.
void answer_print_applied(const struct content_status *content, FILE *stream);
