#include "load/scene.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#include "load/mesh.h"
#include "load/picture/memo.h"
#include "load/place.h"

#define SCENE_RADIUS_LIMIT 1e12F // whose square and cube single precision still holds

_Static_assert((int)CONFIG_ORTHOGRAPHIC == SHOW_PROJECTION_ORTHOGRAPHIC &&
                   (int)CONFIG_NO_PROJECTION == SHOW_PROJECTION_NONE &&
                   (int)CONFIG_COPY_LIMIT == SHOW_OBJECT_COPIES,
               "the config and the show agree");

static struct show_camera camera_copy(const struct config_camera *camera)
{
    struct show_camera record = {
        .projection = camera->projection.value,
        .flags = (camera->eye.line ? SHOW_CAMERA_EYE : 0) |
                 (camera->near.line ? SHOW_CAMERA_NEAR : 0) |
                 (camera->far.line ? SHOW_CAMERA_FAR : 0) |
                 (camera->touch.value ? SHOW_CAMERA_TOUCH : 0),
        .fov = camera->fov.value,
        .near = camera->near.value,
        .far = camera->far.value,
    };
    memcpy(record.eye, camera->eye.value, sizeof record.eye);
    memcpy(record.target, camera->target.value, sizeof record.target);
    memcpy(record.up, camera->up.value, sizeof record.up);
    return record;
}

// `geometries` has an entry for each of the scene's objects.
static void camera_aim(struct show_scene *record, bool targeted,
                       const struct geometry *const *geometries, const struct show_writer *writer)
{
    struct show_camera *camera = &record->camera;
    struct box box = box_empty();
    for (uint32_t i = 0; i < record->objects.count && !targeted; i++)
        place_add_to_box(show_get_object(writer, record->objects.first + i), geometries[i], &box);
    if (!targeted)
        box_center(&box, camera->target);
    for (uint32_t i = 0; i < record->objects.count; i++) {
        const struct show_object *object = show_get_object(writer, record->objects.first + i);
        camera->radius =
            fmaxf(camera->radius, place_farthest(object, geometries[i], camera->target));
    }
    camera->radius = camera->radius > 0 ? camera->radius : 1;
}

static void camera_check(struct show_camera *record, const struct config_camera *camera,
                         struct report *report)
{
    if (!camera->eye.line || camera->section.faulty || record->projection == SHOW_PROJECTION_NONE)
        return;
    vec3 view;
    glm_vec3_sub(record->target, record->eye, view);
    if (glm_vec3_norm(view) == 0) {
        report_add(report, camera->eye.line,
                   "eye: is the very point that the camera looks at; move it, or set a target");
        return;
    }
    vec3 side;
    glm_vec3_cross(view, record->up, side);
    if (camera->up.line &&
        glm_vec3_norm(side) <= 1e-5F * glm_vec3_norm(view) * glm_vec3_norm(record->up))
        report_add(
            report, camera->up.line,
            "up: lies along the line from the eye to the target; choose a direction across it");
}

// What the objects of a scene come to so far.
struct totals {
    uint64_t primitives;
    uint64_t typed_bytes; // a model is fitted to its own share of the memory
    struct memo counted;  // the meshes in those bytes
};

static void totals_count(struct totals *totals, const struct show_object *object, bool typed,
                         const struct show_writer *writer)
{
    for (uint32_t i = 0; i < object->draws.count; i++) {
        uint32_t number = show_get_draw(writer, object->draws.first + i)->mesh;
        const struct show_mesh *mesh = show_get_mesh(writer, number);
        uint32_t corners = mesh->index_count ? mesh->index_count : mesh->vertex_count;
        totals->primitives +=
            (uint64_t)mesh_count_primitives(mesh->primitive, corners) * show_object_copies(object);
        struct hash key = hash_bytes(&number, sizeof number);
        if (!typed || memo_find(&totals->counted, key, &number, sizeof number))
            continue;
        memo_add(&totals->counted, key, &number, sizeof number);
        totals->typed_bytes += (uint64_t)mesh->vertices.size + mesh->indices.size;
    }
}

// Blames the object that crosses a limit.
static void totals_add(struct totals *totals, const struct show_object *placed,
                       const struct config_object *object, const struct load *load,
                       struct report *report)
{
    struct totals before = *totals;
    totals_count(totals, placed, !object->model.value, load->writer);
    if (before.primitives <= SCENE_PRIMITIVE_LIMIT && totals->primitives > SCENE_PRIMITIVE_LIMIT)
        report_add(report, object->grid.line ? object->grid.line : object->section.line,
                   "this brings the scene over the limit of %d million triangles, lines and "
                   "points; use fewer copies or a simpler shape",
                   SCENE_PRIMITIVE_LIMIT / 1000000);
    uint64_t budget = (uint64_t)load->target.memory_mebibytes << 20;
    if (before.typed_bytes <= budget && totals->typed_bytes > budget)
        report_add(report, object->vertices.line ? object->vertices.line : object->section.line,
                   "this brings the scene's shapes and typed-in meshes over the limit of %u MiB "
                   "of GPU memory; use fewer, or a model file, which is simplified to fit",
                   load->target.memory_mebibytes);
}

void scene_build(struct show_scene *record, const struct config_scene *scene, struct load *load,
                 struct geometries *geometries, struct report *report)
{
    *record = (struct show_scene){
        .name = show_add_text(load->writer, scene->section.name),
        .duration = scene->duration.value,
        .fade = fminf(scene->fade.value, scene->duration.value),
        .camera = camera_copy(scene->camera),
        .objects.first = show_next_object(load->writer),
    };
    const struct setting_colors *background = &scene->background;
    memcpy(record->top, background->values[0], sizeof record->top);
    memcpy(record->bottom, background->values[background->count - 1], sizeof record->bottom);

    const struct geometry **used = memory_allocate(scene->objects.count, sizeof(void *));
    struct totals totals = {0};
    for (size_t i = 0; i < scene->objects.count; i++) {
        const struct config_object *object = scene->objects.items[i];
        struct show_object placed = {0};
        const struct geometry *geometry = geometries_use(geometries, object, &placed.draws);
        if (!geometry)
            continue;
        place_object(&placed, object, geometry);
        show_add_object(load->writer, &placed);
        used[record->objects.count++] = geometry;
        totals_add(&totals, &placed, object, load, report);
    }
    memo_finish(&totals.counted);

    if (totals.primitives <= SCENE_PRIMITIVE_LIMIT &&
        record->objects.count == scene->objects.count) {
        camera_aim(record, scene->camera->target.line, used, load->writer);
        // With an error elsewhere an object may be missing, and the scene's centre wrong.
        if (report->total == 0 || scene->camera->target.line)
            camera_check(&record->camera, scene->camera, report);
    }
    if (record->camera.radius > SCENE_RADIUS_LIMIT)
        report_add(report, scene->objects.items[0]->section.line,
                   "the scene reaches over %g units from its centre; use a smaller scale",
                   SCENE_RADIUS_LIMIT);
    for (uint32_t i = 0; i < record->objects.count; i++)
        geometry_release(used[i]);
    free(used);
}
