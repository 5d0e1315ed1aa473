// The state of the screens, in words and figures.
#pragma once

#include "daemon/displays.h"

// Why no screen can be on, or NULL. Being closed is no problem.
const char *report_find_problem(const struct displays *displays);

// Names the sections of a show (or NULL) that are for a connector which no card has. The text is
// empty if there are none, and while no connector is known.
void report_find_strays(const struct displays *displays, const struct show *show,
                        struct error *warning);

// `show` is the one on screen.
void report_describe(const struct displays *displays, struct show *show,
                     struct display_status *status);

// One line, for systemd.
void report_summarise(const struct displays *displays, char *text, size_t size);

// A line an output, on standard output.
void report_print_figures(const struct displays *displays);
