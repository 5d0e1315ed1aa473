#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// These two need the ones above, and each other in this order.
#include <jpeglib.h>

#include <jerror.h>

#include "base/memory.h"
#include "load/picture/format.h"

enum {
    SCAN_LIMIT = 100 // encoders write about ten, and each costs a pass over the picture
};

// What the jump on an error must not lose.
struct reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    struct error *error;
    struct scaler *scaler;
    uint8_t *row;
};

static bool matches(const uint8_t *data, size_t size)
{
    return size >= 3 && memcmp(data, "\xff\xd8\xff", 3) == 0;
}

static void on_error(j_common_ptr jpeg)
{
    struct reader *reader = jpeg->client_data;
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        memory_fail();
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        error_set(reader->error, PICTURE_CUT_OFF);
    else
        error_set(reader->error, "the file is damaged or unusual (%s); save it again", message);
    longjmp(reader->escape, 1);
}

// libjpeg only warns of lost data, and paints it grey. Its other warnings are cameras' quirks.
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    struct reader *reader = jpeg->client_data;
    if (reader->jpeg.input_scan_number <= SCAN_LIMIT)
        return;
    error_set(reader->error, "the file has over %d progressive scans; save it again", SCAN_LIMIT);
    longjmp(reader->escape, 1);
}

static void read_facts(struct jpeg_decompress_struct *jpeg, struct picture_facts *facts)
{
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_save_markers(jpeg, JPEG_APP0 + 2, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    facts->size = (struct show_size){jpeg->image_width, jpeg->image_height};
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->marker == JPEG_APP0 + 1 && !facts->orientation)
            facts->orientation = exif_orientation(marker->data, marker->data_length);
    JOCTET *profile;
    unsigned size;
    if (jpeg_read_icc_profile(jpeg, &profile, &size)) {
        facts->profile = profile;
        facts->profile_size = size;
    }
}

// Decoding at a half, a quarter or an eighth saves most of the work. Some size is kept in hand,
// because scaling by a factor near 1 blurs.
static unsigned choose_divisor(const struct jpeg_decompress_struct *jpeg,
                               const struct scaling *scaling)
{
    const struct picture_window *window = &scaling->window;
    double across = (window->high[0] - window->low[0]) * jpeg->image_width / scaling->result.width;
    double down = (window->high[1] - window->low[1]) * jpeg->image_height / scaling->result.height;
    unsigned divisor = 8;
    while (divisor > 1 && !(across == divisor && down == divisor) &&
           (across < 1.4 * divisor || down < 1.4 * divisor))
        divisor /= 2;
    return divisor;
}

// Adobe's programs, which mark their files, store ink upside down: 255 is none.
static void row_from_cmyk(uint8_t *pixel, uint32_t width, bool inverted)
{
    unsigned flip = inverted ? 0 : 255;
    for (uint32_t x = 0; x < width; x++, pixel += 4) {
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = (uint8_t)(((pixel[channel] ^ flip) * (pixel[3] ^ flip) + 127) / 255);
        pixel[3] = 255;
    }
}

static void read_pixels(struct reader *reader, const struct scaling *scaling)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    jpeg_read_header(jpeg, TRUE);
    bool cmyk = jpeg->out_color_space == JCS_CMYK;
    if (!cmyk)
        jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg->scale_num = 1;
    jpeg->scale_denom = choose_divisor(jpeg, scaling);
    jpeg_start_decompress(jpeg);

    reader->row = memory_allocate(jpeg->output_width, 4);
    reader->scaler =
        scaler_create(scaling, (struct show_size){jpeg->output_width, jpeg->output_height});
    while (jpeg->output_scanline < jpeg->output_height) {
        jpeg_read_scanlines(jpeg, &reader->row, 1);
        if (cmyk)
            row_from_cmyk(reader->row, jpeg->output_width, jpeg->saw_Adobe_marker);
        scaler_add_row(reader->scaler, reader->row);
    }
    jpeg_finish_decompress(jpeg);
}

static bool read_guarded(struct reader *reader, const uint8_t *data, size_t size,
                         struct picture_facts *facts, const struct scaling *scaling)
{
    if (setjmp(reader->escape))
        return false;
    jpeg_create_decompress(&reader->jpeg);
    reader->jpeg.progress = &reader->progress;
    jpeg_mem_src(&reader->jpeg, data, size);
    if (facts)
        read_facts(&reader->jpeg, facts);
    else
        read_pixels(reader, scaling);
    return true;
}

static bool read_file(const uint8_t *data, size_t size, struct picture_facts *facts,
                      const struct scaling *scaling, struct error *error)
{
    struct reader reader = {.error = error, .progress.progress_monitor = on_progress};
    reader.jpeg.client_data = &reader;
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    bool done = read_guarded(&reader, data, size, facts, scaling);
    jpeg_destroy_decompress(&reader.jpeg);
    scaler_destroy(reader.scaler);
    free(reader.row);
    return done;
}

const struct picture_format jpeg_format = {matches, read_file};
