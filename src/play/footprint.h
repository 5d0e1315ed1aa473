// Which pixels a placed object can touch.
#pragma once

#include "play/pose.h"

// Sets the placement's `area` and `cut` from its matrices and weights.
void footprint_measure(struct placement *placement, const struct show *show,
                       const struct view *view);
