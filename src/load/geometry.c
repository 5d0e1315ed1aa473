#include "load/geometry.h"

#include <stdlib.h>
#include <string.h>

#include "load/model/model.h"
#include "load/picture/memo.h"
#include "load/plain.h"
#include "load/sources.h"
#include "load/typed.h"

enum {
    SHADER_FILE_LIMIT = 1 << 20,
};

enum entry_state {
    ENTRY_EXPECTED,
    ENTRY_MADE,
    ENTRY_FAILED,
};

struct entry {
    struct geometry geometry;
    enum entry_state state;
    size_t uses;
    bool copied;           // some user has a grid
    bool close_up;         // some user's scene places the eye
    uint32_t memory_share; // the most models in any scene that has it
    const struct config_scene *last_scene;
    struct plain plain;      // of a plain mesh, whose draws each object makes for itself
    struct show_range draws; // of anything else
};

struct geometries {
    struct load *load;
    const char *from;
    struct report *report;
    ARRAY(struct entry *) entries;
    struct memo by_key, shaders;
};

static bool is_lit(const struct config_object *object)
{
    return object->lighting.line ? object->lighting.value : object->model.value != NULL;
}

static bool is_plain(const struct config_object *object)
{
    return !object->model.value && !object->texture.value && !is_lit(object);
}

static void key_add(struct hash *key, const void *data, size_t size)
{
    *key = memo_key(data ? data : "", size, key, sizeof *key);
}

static void key_add_text(struct hash *key, const char *text)
{
    key_add(key, text, text ? strlen(text) : 0);
}

// Covers every setting that the entry is made from.
static struct hash entry_key(const struct config_object *object)
{
    const uint32_t words[] = {
        object->shape.value,
        object->primitive.value,
        object->first.value,
        object->count.value,
        object->draw.value,
        object->wireframe.value,
        object->vertex_colors.position,
        object->vertex_colors.plain,
        is_lit(object),
        plain_has_shader(object),
    };
    struct hash key = hash_bytes(words, sizeof words);
    key_add(&key, object->layout.offsets, sizeof object->layout.offsets);
    key_add(&key, object->layout.widths, sizeof object->layout.widths);
    const struct setting_numbers *lists[] = {&object->vertices, &object->indices,
                                             &object->vertex_colors.numbers};
    for (size_t i = 0; i < LENGTH(lists); i++)
        key_add(&key, lists[i]->values, lists[i]->count * sizeof(float));
    key_add(&key, object->face_colors.values, object->face_colors.count * sizeof(float[4]));
    if (is_plain(object))
        return key;

    const struct setting_text *texts[] = {&object->model, &object->texture, &object->animation,
                                          &object->vertex_shader, &object->fragment_shader};
    for (size_t i = 0; i < LENGTH(texts); i++)
        key_add_text(&key, texts[i]->value);
    key_add(&key, object->color.value, object->color.line ? sizeof object->color.value : 0);
    key_add(&key, &object->point_size.value, sizeof(float));
    key_add(&key, &object->line_width.value, sizeof(float));
    return key;
}

static struct entry *entry_find(struct geometries *geometries, const struct config_object *object)
{
    struct hash key = entry_key(object);
    size_t index = geometries->entries.count;
    if (!memo_find(&geometries->by_key, key, &index, sizeof index)) {
        *array_add(&geometries->entries) = memory_allocate(1, sizeof(struct entry));
        memo_add(&geometries->by_key, key, &index, sizeof index);
    }
    return geometries->entries.items[index];
}

static void expect_scene(struct geometries *geometries, const struct config_scene *scene)
{
    ARRAY(struct entry *) models = {0};
    for (size_t i = 0; i < scene->objects.count; i++) {
        const struct config_object *object = scene->objects.items[i];
        struct entry *entry = entry_find(geometries, object);
        const float *grid = object->grid.value;
        entry->uses++;
        entry->close_up |= scene->camera->eye.line != 0;
        entry->copied |= grid[0] * grid[1] * grid[2] > 1;
        if (entry->last_scene != scene && (object->model.value || object->texture.value))
            *array_add(&models) = entry;
        entry->last_scene = scene;
    }
    for (size_t i = 0; i < models.count; i++)
        if (models.items[i]->memory_share < models.count)
            models.items[i]->memory_share = (uint32_t)models.count;
    free(models.items);
}

struct geometries *geometries_create(struct load *load, const struct config *config,
                                     const char *from, struct report *report)
{
    struct geometries *geometries = memory_allocate(1, sizeof *geometries);
    *geometries = (struct geometries){.load = load, .from = from, .report = report};
    for (size_t i = 0; i < config->scenes.count; i++)
        expect_scene(geometries, config->scenes.items[i]);
    return geometries;
}

void geometries_destroy(struct geometries *geometries)
{
    for (size_t i = 0; i < geometries->entries.count; i++) {
        free(geometries->entries.items[i]->geometry.rest.items);
        free(geometries->entries.items[i]->geometry.outline.items);
        free(geometries->entries.items[i]);
    }
    free(geometries->entries.items);
    memo_finish(&geometries->by_key);
    memo_finish(&geometries->shaders);
    free(geometries);
}

static bool read_shader(struct geometries *geometries, const struct setting_text *file,
                        struct show_shader *shader)
{
    if (!file->value)
        return true;
    struct hash key = hash_bytes(file->value, strlen(file->value));
    if (memo_find(&geometries->shaders, key, shader, sizeof *shader))
        return true;

    struct error error = {0};
    struct source source;
    if (!sources_read(geometries->load->sources, geometries->from, file->value, SHADER_FILE_LIMIT,
                      &source, &error))
        return report_add(geometries->report, file->line, "%s", error.text);
    struct span text = {source.data, source.data + source.size};
    span_take(&text, "\xef\xbb\xbf");
    bool good = span_length(text) > 0 && strlen(source.data) == source.size;
    if (good) {
        shader->name = show_add_text(geometries->load->writer, source.path);
        shader->source = show_add_text(geometries->load->writer, text.start);
        memo_add(&geometries->shaders, key, shader, sizeof *shader);
    } else {
        report_add(geometries->report, file->line, "%s: is %s, where GLSL in UTF-8 is needed",
                   source.path, span_length(text) ? "UTF-16 or no text at all" : "empty");
    }
    source_finish(&source);
    return good;
}

// `moving` holds more points that the outline must reach.
static void geometry_measure(struct geometry *geometry, const float *moving, size_t moving_count,
                             struct show_writer *writer)
{
    size_t count = geometry->rest.count;
    geometry->rest_bounds = box_around(geometry->rest.items, count / 3);
    if (moving_count > 0)
        memcpy(array_extend(&geometry->rest, moving_count), moving, moving_count * sizeof *moving);
    float outline[OUTLINE_POINTS][3];
    size_t picked = outline_pick(geometry->rest.items, geometry->rest.count / 3, outline);
    geometry->rest.count = count;
    memcpy(array_extend(&geometry->outline, 3 * picked), outline, picked * sizeof *outline);
    geometry->outline_blob = show_add_bytes(writer, outline, picked * sizeof *outline);
}

static bool make_plain(struct geometries *geometries, const struct config_object *object,
                       struct entry *entry)
{
    struct geometry *geometry = &entry->geometry;
    struct mesh mesh;
    bool good = typed_make_mesh(&mesh, object, geometries->report);
    if (good) {
        size_t count = 3 * (size_t)mesh.vertex_count;
        memcpy(array_extend(&geometry->rest, count), mesh.attributes[SHOW_POSITION],
               count * sizeof(float));
        geometry_measure(geometry, NULL, 0, geometries->load->writer);
        geometry->rig = SHOW_NONE;
        entry->plain = plain_add_mesh(geometries->load->writer, &mesh, object, entry->copied);
    }
    mesh_finish(&mesh);
    return good;
}

static unsigned line_of_files(const struct config_object *object)
{
    if (object->model.value)
        return object->model.line;
    return object->texture.line ? object->texture.line : object->section.line;
}

static bool make_model(struct geometries *geometries, const struct config_object *object,
                       const struct show_shader shaders[2], struct entry *entry)
{
    const struct model_look look = {
        .color = object->color.line ? object->color.value : NULL,
        .texture = object->texture.value,
        .animation = object->animation.value,
        .lighting = is_lit(object),
        .wireframe = object->wireframe.value,
        .arrays = object->draw.value == CONFIG_DRAW_ARRAYS,
        .close_up = entry->close_up,
        .point_size = object->point_size.value,
        .line_width = object->line_width.value,
        .vertex_shader = shaders[0],
        .fragment_shader = shaders[1],
        .memory_share = entry->memory_share ? entry->memory_share : 1,
    };
    struct load *load = geometries->load;
    struct model_result result = {0};
    struct error error = {0};
    struct mesh mesh = {0};
    bool good = object->model.value || typed_make_mesh(&mesh, object, geometries->report);
    if (good &&
        !(object->model.value
              ? model_add_file(load, geometries->from, object->model.value, &look, &result, &error)
              : model_add_mesh(load, geometries->from, &mesh, &look, &result, &error)))
        good = report_add(geometries->report, line_of_files(object), "%s", error.text);
    mesh_finish(&mesh);

    struct geometry *geometry = &entry->geometry;
    geometry->rest.items = result.rest.items;
    geometry->rest.count = result.rest.count;
    geometry->rest.capacity = result.rest.capacity;
    if (good) {
        geometry_measure(geometry, result.moving.items, result.moving.count, load->writer);
        geometry->rig = result.rig;
        entry->draws = result.draws;
    }
    free(result.moving.items);
    return good;
}

const struct geometry *geometries_use(struct geometries *geometries,
                                      const struct config_object *object, struct show_range *draws)
{
    struct entry *entry = entry_find(geometries, object);
    struct show_shader shaders[2] = {0};
    bool good = read_shader(geometries, &object->vertex_shader, &shaders[0]);
    good &= read_shader(geometries, &object->fragment_shader, &shaders[1]);
    // A typed-in mesh is tried again, so that its error is reported wherever it stands.
    if (entry->state == ENTRY_EXPECTED || (entry->state == ENTRY_FAILED && is_plain(object))) {
        bool made = is_plain(object) ? make_plain(geometries, object, entry)
                                     : make_model(geometries, object, shaders, entry);
        entry->state = made ? ENTRY_MADE : ENTRY_FAILED;
    }
    if (!good || entry->state == ENTRY_FAILED)
        return NULL;
    *draws = is_plain(object)
                 ? plain_add_draws(geometries->load->writer, &entry->plain, object, shaders)
                 : entry->draws;
    return &entry->geometry;
}

void geometry_release(const struct geometry *geometry)
{
    struct entry *entry = (struct entry *)geometry;
    if (--entry->uses > 0)
        return;
    free(entry->geometry.rest.items);
    memset(&entry->geometry.rest, 0, sizeof entry->geometry.rest);
}
