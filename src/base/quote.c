#include "base/quote.h"

#include <stdint.h>

// The length of the printable character at `at`, or 0 where there is none.
static size_t character_measure(const unsigned char *at, size_t room)
{
    if (*at < 0x80)
        return *at >= ' ' && *at != 0x7f;
    static const uint32_t least[] = {[2] = 0xa0, 0x800, 0x10000};
    size_t size = *at >= 0xf8 ? 0 : *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : *at >= 0xc0 ? 2 : 0;
    if (!size || size > room)
        return 0;
    uint32_t code = *at & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    return code >= least[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? size : 0;
}

void quote_print(FILE *stream, enum quote_style style, const char *text, size_t size)
{
    const char *quote = style == QUOTE_TERMINAL ? "" : "\"";
    const unsigned char *at = (const unsigned char *)text;
    fputs(quote, stream);
    for (const unsigned char *end = at + size; at < end;) {
        size_t length = character_measure(at, (size_t)(end - at));
        if (*quote && (*at == '"' || *at == '\\' || *at == '\n'))
            fprintf(stream, "\\%c", *at == '\n' ? 'n' : *at);
        else if (style == QUOTE_JSON && *at < ' ')
            fprintf(stream, "\\u%04x", *at);
        else if (length)
            fwrite(at, 1, length, stream);
        else
            fputc('?', stream);
        at += length ? length : 1;
    }
    fputs(quote, stream);
}
