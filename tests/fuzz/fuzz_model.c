// Any model file is either refused or becomes a show that the reader accepts, with a finite
// outline. The format follows from how the input starts. What comes after a line of "--" is the
// one other file that there is: an MTL file, a buffer or a picture, whose name starts with "side".
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../unit/loading.h"
#include "base/memory.h"
#include "fuzz.h"
#include "load/sources.h"

#define SEPARATOR "\n--\n"

// These stand in for the real sources, since a made-up name could be any file of this machine.
static struct source config, model, side;

struct sources *sources_create(int list_fd, const char *stored, struct error *error)
{
    (void)list_fd, (void)stored, (void)error;
    return memory_allocate(1, 1);
}

void sources_destroy(struct sources *sources)
{
    free(sources);
}

void sources_confine(struct sources *sources)
{
    (void)sources;
}

const char *const *sources_list(struct sources *sources, const char *path, struct error *error)
{
    (void)sources;
    error_set_errno(error, ENOTDIR, "%s", path);
    return NULL;
}

bool sources_read(struct sources *sources, const char *from, const char *name, size_t limit,
                  struct source *source, struct error *error)
{
    (void)sources, (void)limit;
    if (from && from != config.path && strncmp(name, "side", 4) != 0)
        return error_set_errno(error, ENOENT, "%s", name);
    *source = !from ? config : from == config.path ? model : side;
    if (!from)
        config.path = source->path = name;
    source->data = memcpy(memory_allocate(source->size + 1, 1), source->data, source->size);
    return true;
}

void source_finish(struct source *source)
{
    free((char *)source->data);
    source->data = NULL;
}

static const char *choose_name(const char *text, size_t size)
{
    if (size > 0 && (text[0] == '{' || text[0] == 'g'))
        return "model.glb";
    if (size > 0 && text[0] == 'p')
        return "model.ply";
    return size > 0 && text[0] == 's' ? "model.stl" : "model.obj";
}

// A few bytes of glTF may rightly ask for a gigabyte, which is too slow here.
static bool claims_much(const char *text, size_t size)
{
    for (size_t i = 0, digits = 0; i < size && (text[0] == '{' || text[0] == 'g'); i++) {
        bool digit = text[i] >= '0' && text[i] <= '9';
        digits = digit ? digits + 1 : 0;
        if ((digits == 5 || (i > 0 && (text[i] | ' ') == 'e' && text[i - 1] <= '9')) && i > 20 &&
            memmem(text + i - 16, 16, "count\"", strlen("count\"")))
            return true;
    }
    return false;
}

static void check_outline(const struct show *show)
{
    const float *points = show_bytes(show, show->objects->outline);
    for (size_t i = 0; i < show->objects->outline.size / sizeof(float); i++)
        if (!isfinite(points[i]))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const looks[] = {"", "animation = off", "wireframe = on", "lighting = off"};
    const char *text = (const char *)data;
    const char *end = size ? memmem(text, size, SEPARATOR, strlen(SEPARATOR)) : NULL;
    const char *rest = end ? end + strlen(SEPARATOR) : text + size;
    model = (struct source){choose_name(text, size), text, end ? (size_t)(end - text) : size};
    side = (struct source){"side", rest, (size_t)(text + size - rest)};
    if (claims_much(text, model.size))
        return 0;

    char *settings = memory_format("[object]\nmodel = %s\n%s\n", model.path,
                                   looks[size % 8 < LENGTH(looks) ? size % 8 : 0]);
    config = (struct source){NULL, settings, strlen(settings)};
    struct show *show = load_text("", 0);
    if (show)
        check_outline(show);
    show_release(show);
    free(settings);
    return 0;
}
