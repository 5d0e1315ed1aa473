#include "load/folder.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "base/source_list.h"

#define DIGITS "0123456789"
#define SPIN 20 // degrees a second: a full turn within the default duration

struct folder_item {
    const char *name;
    char *caption, *key;
};

// Compares the runs of digits at `*a` and `*b` by their value, and moves past them.
static int number_compare(const char **a, const char **b)
{
    const char *first = *a + strspn(*a, "0"), *second = *b + strspn(*b, "0");
    size_t length = strspn(first, DIGITS), other = strspn(second, DIGITS);
    *a = first + length;
    *b = second + other;
    return length != other ? (length > other) - (length < other) : memcmp(first, second, length);
}

static int item_compare(const void *left, const void *right)
{
    const struct folder_item *first = left, *second = right;
    const char *a = first->key, *b = second->key;
    int order = 0;
    while (order == 0 && (*a || *b)) {
        if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b))
            order = number_compare(&a, &b);
        else
            order = (unsigned char)*a++ - (unsigned char)*b++;
    }
    return order ? order : strcmp(first->name, second->name);
}

static struct folder_item item_make(struct config *config, const char *name)
{
    g_autofree char *stem = g_utf8_make_valid(name, strrchr(name, '.') - name);
    g_strdelimit(stem, "_", ' ');
    // Decomposed, an accented letter sorts beside its plain one.
    g_autofree char *folded = g_utf8_casefold(stem, -1);
    return (struct folder_item){name, settings_keep(&config->settings, memory_format("%s", stem)),
                                g_utf8_normalize(folded, -1, G_NORMALIZE_NFKD)};
}

struct config_scene *folder_add_model(struct config *config, const char *name)
{
    struct config_scene *scene = config_add_scene(config, name);
    struct config_object *object = config_add_object(config, scene);
    object->model.value = name;
    object->spin.value = SPIN;
    return scene;
}

bool folder_add_scenes(struct config *config, const char *const *names, struct report *report)
{
    ARRAY(struct folder_item) items = {0};
    for (; *names; names++)
        if (source_name_is_model(*names))
            *array_add(&items) = item_make(config, *names);
    if (items.count == 0)
        return report_add(report, 0,
                          "the folder has no model; put .glb, .gltf, .obj, .stl or .ply files in "
                          "it, or name a config");
    qsort(items.items, items.count, sizeof *items.items, item_compare);
    bool fits = items.count <= CONFIG_SCENE_LIMIT ||
                report_add(report, 0, "the folder has %zu models, and a playlist may have %d",
                           items.count, CONFIG_SCENE_LIMIT);
    for (struct folder_item *item = items.items; item < items.items + items.count; item++) {
        if (fits)
            config_add_text(config, folder_add_model(config, item->name))->text.value =
                item->caption;
        g_free(item->key);
    }
    free(items.items);
    return fits;
}
