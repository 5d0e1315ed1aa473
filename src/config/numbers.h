// Numbers, alone and in lists, read the same in every locale.
#pragma once

#include "config/span.h"
#include "config/value.h"

// Takes the decimal number that the span starts with. What follows the span must end a number.
bool number_take(struct span *span, double *number);

struct setting_numbers {
    unsigned line;
    float *values;
    size_t count;
    const char *text; // as it was written, from `text_line` on
    unsigned text_line;
};
value_reader value_numbers;
value_reader value_whole_numbers; // exact up to 2^24

// The line of the file that holds the number at `index`.
unsigned numbers_line(const struct setting_numbers *numbers, size_t index);

value_reader value_three_whole; // into a setting_vector
