// Saves a drawn frame as a PNG, so that the daemon needs no image library.
#pragma once

#include <stdio.h>

#include "show/request.h"

// Reads RGBA rows, bottom row first, and writes an opaque picture.
bool snapshot_convert(FILE *input, struct show_size size, FILE *output, struct error *error);
