#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>
#include <webp/demux.h>

#include "base/memory.h"
#include "load/picture/format.h"

#define DAMAGED "the file is damaged; save it again"

static bool matches(const uint8_t *data, size_t size)
{
    return size >= 12 && memcmp(data, "RIFF", 4) == 0 && memcmp(data + 8, "WEBP", 4) == 0;
}

static void read_facts(const WebPDemuxer *file, struct picture_facts *facts)
{
    facts->size = (struct show_size){WebPDemuxGetI(file, WEBP_FF_CANVAS_WIDTH),
                                     WebPDemuxGetI(file, WEBP_FF_CANVAS_HEIGHT)};
    WebPChunkIterator chunk;
    if (WebPDemuxGetChunk(file, "EXIF", 1, &chunk))
        facts->orientation = exif_orientation(chunk.chunk.bytes, chunk.chunk.size);
    WebPDemuxReleaseChunkIterator(&chunk);
    if (WebPDemuxGetChunk(file, "ICCP", 1, &chunk)) {
        facts->profile = memory_copy(chunk.chunk.bytes, chunk.chunk.size, 1);
        facts->profile_size = chunk.chunk.size;
    }
    WebPDemuxReleaseChunkIterator(&chunk);
}

static bool inspect(const uint8_t *data, size_t size, struct picture_facts *facts,
                    struct error *error)
{
    WebPDemuxState state = WEBP_DEMUX_PARSE_ERROR;
    WebPDemuxer *file = WebPDemuxPartial(&(WebPData){data, size}, &state);
    bool done = file && state == WEBP_DEMUX_DONE;
    if (!done)
        error_set(error, state == WEBP_DEMUX_PARSE_ERROR ? DAMAGED : PICTURE_CUT_OFF);
    else if (WebPDemuxGetI(file, WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG)
        done = error_set(error, "the file is an animation; save it as a still picture");
    else
        read_facts(file, facts);
    WebPDemuxDelete(file);
    return done;
}

// libwebp gives no single rows, so it shrinks a large picture to twice what is needed itself.
static int choose_side(int side, uint32_t wanted, double share)
{
    return (int)fmin(side, ceil(2 * wanted / share));
}

static bool decode(const uint8_t *data, size_t size, const struct scaling *scaling,
                   struct error *error)
{
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config) ||
        WebPGetFeatures(data, size, &config.input) != VP8_STATUS_OK)
        return error_set(error, DAMAGED);
    const struct picture_window *window = &scaling->window;
    WebPDecoderOptions *options = &config.options;
    options->scaled_width =
        choose_side(config.input.width, scaling->result.width, window->high[0] - window->low[0]);
    options->scaled_height =
        choose_side(config.input.height, scaling->result.height, window->high[1] - window->low[1]);
    options->use_scaling = options->scaled_width != config.input.width ||
                           options->scaled_height != config.input.height;
    config.output.colorspace = MODE_RGBA;

    VP8StatusCode status = WebPDecode(data, size, &config);
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        memory_fail();
    if (status != VP8_STATUS_OK)
        return error_set(error, DAMAGED);
    scaling_run(scaling,
                &(struct picture){(uint32_t)config.output.width, (uint32_t)config.output.height,
                                  config.output.u.RGBA.rgba});
    WebPFreeDecBuffer(&config.output);
    return true;
}

static bool read_file(const uint8_t *data, size_t size, struct picture_facts *facts,
                      const struct scaling *scaling, struct error *error)
{
    return facts ? inspect(data, size, facts, error) : decode(data, size, scaling, error);
}

const struct picture_format webp_format = {matches, read_file};
