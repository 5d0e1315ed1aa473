// A box that holds a model at every moment of its clip. It is proved, not sampled.
#pragma once

#include "load/model/bake.h"
#include "load/outline.h"

// Needs the rig to have been written.
struct box reach_measure(const struct bake *bake);
