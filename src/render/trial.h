// Proves a scene's programs by drawing with them off screen. A program can link and still be too
// much for the GPU: vc4 and lima find that out at the first draw, and say so only on standard
// error.
#pragma once

#include "render/set.h"

// Tries the next program of an uploaded set: any with `all`, else only users' own.
enum stage_progress trial_draw(struct set *set, struct stage *stage, bool all, struct error *error);
