// Opening hours, such as "Mon-Fri 09:00-18:00, Sat 10:00-14:00".
#pragma once

#include <stddef.h>

#include "config/value.h"

// Minutes from Monday 00:00. start < end; `end` may lie in the next week.
struct config_period {
    uint32_t start, end;
};

struct setting_hours {
    unsigned line;
    struct config_period *periods;
    size_t count;
};
value_reader value_hours; // "always" gives no periods
