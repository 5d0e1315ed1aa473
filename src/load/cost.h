// What a show will ask of the GPU.
#pragma once

#include <stdio.h>

#include "show/show.h"

// Prints a line for each scene.
void cost_print(const struct show *show, FILE *stream);
