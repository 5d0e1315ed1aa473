// Writes any bytes as text that cannot be taken for anything else.
#pragma once

#include <stddef.h>
#include <stdio.h>

enum quote_style {
    QUOTE_TERMINAL,   // with no quotes
    QUOTE_JSON,       // a string
    QUOTE_PROMETHEUS, // a label's value
};

// Bytes that are not UTF-8, and control characters that the style cannot escape, become '?'.
void quote_print(FILE *stream, enum quote_style style, const char *text, size_t size);
