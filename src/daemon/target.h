// What the screens and GPUs that are there need a show to be made for.
#pragma once

#include "daemon/displays.h"

// `show`, or NULL, gives the modes and rotations. With no screen, a usual one stands in.
// The sizes of `kept`, if not NULL, stay in.
struct show_target target_work_out(const struct displays *displays, const struct show *show,
                                   const struct show_target *kept);
