// A display of the config, with its playlist and hours, as a display of the show.
#pragma once

#include "config/config.h"
#include "show/writer.h"

// Adds them all. The config's scenes must be the show's, in the same order.
void displays_add(struct show_writer *writer, const struct config *config, struct report *report);
