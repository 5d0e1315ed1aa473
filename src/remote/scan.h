// Steps through text that a program wrote. Each moves `*at` past what it read, if that was there.
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool scan_word(const char **at, const char *word);

// Up to 19 decimal digits.
bool scan_number(const char **at, uint64_t *number);

// Reads up to and past `end`, within the line. The caller frees `*text`, which is set on success.
bool scan_until(const char **at, char end, char **text);
