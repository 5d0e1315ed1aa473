#include "load/import/number.h"

#include <charconv>

const char *number_parse(const char *start, const char *end, double *value)
{
    if (start < end && *start == '+')
        start++;
    std::from_chars_result result = std::from_chars(start, end, *value);
    return result.ec == std::errc() ? result.ptr : nullptr;
}
