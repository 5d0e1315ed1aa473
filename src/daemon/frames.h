// An output's round of draw, commit and flip, and its way back from each fault in that.
#pragma once

#include "daemon/output.h"

// Does what is due, and returns when to call again if no event comes first.
int64_t frames_step(struct output *output, int64_t now);
