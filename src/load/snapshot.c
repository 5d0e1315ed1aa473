#include "load/snapshot.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>

#include "base/memory.h"

static void on_error(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static bool write_rows(png_structp png, png_infop info, const uint8_t *pixels,
                       struct show_size size)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, size.width, size.height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
    png_set_compression_level(png, 1);
    png_write_info(png, info);
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t row = size.height; row-- > 0;)
        png_write_row(png, pixels + row * size.width * 4);
    png_write_end(png, info);
    return true;
}

bool snapshot_convert(FILE *input, struct show_size size, FILE *output, struct error *error)
{
    uint8_t *pixels = memory_allocate(size.height, (size_t)size.width * 4);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info)
        memory_fail();
    png_init_io(png, output);

    bool done =
        fread(pixels, (size_t)size.width * 4, size.height, input) == size.height ||
        error_set(error, "the pixels of a %ux%u picture end early", size.width, size.height);
    done = done && ((write_rows(png, info, pixels, size) && fflush(output) == 0) ||
                    error_set_errno(error, errno, "cannot write the PNG"));
    png_destroy_write_struct(&png, &info);
    free(pixels);
    return done;
}
