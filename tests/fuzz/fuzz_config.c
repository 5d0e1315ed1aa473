// Any text is either refused or becomes a show that the reader accepts.
#include <stdlib.h>

#include "../unit/loading.h"
#include "config/config.h"
#include "fuzz.h"

// A made-up path could name any file of this machine, and fonts are slow.
static bool stands_alone(const struct config *config)
{
    for (size_t i = 0; i < config->scenes.count; i++) {
        const struct config_scene *scene = config->scenes.items[i];
        if (scene->texts.count || scene->images.count)
            return false;
        for (size_t j = 0; j < scene->objects.count; j++) {
            const struct config_object *object = scene->objects.items[j];
            if (object->model.value || object->texture.value || object->vertex_shader.value ||
                object->fragment_shader.value)
                return false;
        }
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct config config = {0};
    struct report report = {.path = "fuzz"};
    bool good = config_read(&config, (const char *)data, size, &report);
    free(report_format(&report));
    if (stands_alone(&config)) {
        struct show *show = load_text((const char *)data, size);
        if (show && !good)
            abort();
        show_release(show);
    }
    report_finish(&report);
    config_finish(&config);
    return 0;
}
