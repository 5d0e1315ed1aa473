// Decimal numbers from text, several times as fast as strtod and whatever the locale.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// Returns where the number at `start` ends, or NULL where there is none.
const char *number_parse(const char *start, const char *end, double *value);

#ifdef __cplusplus
}
#endif
