#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "load/picture/format.h"

// What libpng's jump on an error must not lose.
struct reader {
    const uint8_t *next, *end;
    struct error *error;
    png_structp png;
    png_infop info;
    struct scaler *scaler;
    uint8_t *rows;
};

static bool matches(const uint8_t *data, size_t size)
{
    return size >= 8 && png_sig_cmp(data, 0, 8) == 0;
}

static void on_error(png_structp png, const char *message)
{
    struct reader *reader = png_get_error_ptr(png);
    error_set(reader->error, "the file is damaged (%s); save it again", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep bytes, size_t size)
{
    struct reader *reader = png_get_io_ptr(png);
    if (size > (size_t)(reader->end - reader->next)) {
        error_set(reader->error, PICTURE_CUT_OFF);
        png_longjmp(png, 1);
    }
    memcpy(bytes, reader->next, size);
    reader->next += size;
}

static void read_facts(struct reader *reader, struct picture_facts *facts)
{
    png_structp png = reader->png;
    png_infop info = reader->info;
    facts->size =
        (struct show_size){png_get_image_width(png, info), png_get_image_height(png, info)};
    png_bytep bytes;
    png_uint_32 size;
    png_charp name;
    int compression;
    if (png_get_eXIf_1(png, info, &size, &bytes))
        facts->orientation = exif_orientation(bytes, size);
    if (png_get_iCCP(png, info, &name, &compression, &bytes, &size)) {
        facts->profile = memory_copy(bytes, size, 1);
        facts->profile_size = size;
    }
}

static void read_pixels(struct reader *reader, const struct scaling *scaling)
{
    png_structp png = reader->png;
    struct show_size size = {png_get_image_width(png, reader->info),
                             png_get_image_height(png, reader->info)};
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, reader->info);

    // No row of an interlaced picture is whole before the last pass, so all must be kept.
    size_t stride = passes > 1 ? (size_t)size.width * 4 : 0;
    reader->rows = memory_allocate(passes > 1 ? size.height : 1, (size_t)size.width * 4);
    reader->scaler = scaler_create(scaling, size);
    for (int pass = 1; pass <= passes; pass++) {
        for (uint32_t y = 0; y < size.height; y++) {
            png_read_row(png, reader->rows + y * stride, NULL);
            if (pass == passes)
                scaler_add_row(reader->scaler, reader->rows + y * stride);
        }
    }
    png_read_end(png, NULL);
}

static bool read_guarded(struct reader *reader, struct picture_facts *facts,
                         const struct scaling *scaling)
{
    if (setjmp(png_jmpbuf(reader->png)))
        return false;
    static const png_byte unwanted[] = "tEXt\0zTXt\0iTXt\0sPLT";
    png_set_keep_unknown_chunks(reader->png, PNG_HANDLE_CHUNK_NEVER, unwanted, 4);
    png_set_user_limits(reader->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // ours are checked later
#ifdef PNG_IGNORE_ADLER32
    png_set_option(reader->png, PNG_IGNORE_ADLER32, PNG_OPTION_ON); // each chunk has a CRC too
#endif
    png_set_read_fn(reader->png, reader, on_read);
    png_read_info(reader->png, reader->info);
    if (facts)
        read_facts(reader, facts);
    else
        read_pixels(reader, scaling);
    return true;
}

static bool read_file(const uint8_t *data, size_t size, struct picture_facts *facts,
                      const struct scaling *scaling, struct error *error)
{
    struct reader reader = {.next = data, .end = data + size, .error = error};
    reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
    reader.info = png_create_info_struct(reader.png);
    if (!reader.info)
        memory_fail();
    bool done = read_guarded(&reader, facts, scaling);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    scaler_destroy(reader.scaler);
    free(reader.rows);
    return done;
}

const struct picture_format png_format = {matches, read_file};
