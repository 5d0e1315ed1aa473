// Proves that the records of a show refer only to what is there.
#pragma once

#include "show/show.h"

bool show_check_blob(const struct show *show, struct show_blob blob);

// Returns the kind of the first bad record, or NULL.
const char *show_check(const struct show *show);
