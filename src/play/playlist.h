// Which scene shows when.
#pragma once

#include "play/frame.h"
#include "show/show.h"

// The moment `time` seconds into the entry `entry` of a display's playlist. `leaving` is the entry
// before it, which had run for `leaving_after` seconds, or SHOW_NONE.
struct moment playlist_enter(const struct show *show, const struct show_display *display,
                             uint32_t entry, double time, uint32_t leaving, double leaving_after);

// The moment `time` seconds after the start of a playlist that nobody has touched.
struct moment playlist_moment(const struct show *show, const struct show_display *display,
                              double time);
