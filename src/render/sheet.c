#include "render/sheet.h"

enum {
    DITHER_SIDE = 16
};

static bool scene_has_gradient(const struct show_scene *scene)
{
    return !glm_vec3_eqv((float *)scene->top, (float *)scene->bottom);
}

// An ordered dither matrix. It is a texture because lima's half floats cannot compute one from
// the pixel's position.
static GLuint dither_create(void)
{
    uint8_t cells[DITHER_SIDE][DITHER_SIDE] = {{0}};
    for (unsigned y = 0; y < DITHER_SIDE; y++)
        for (unsigned x = 0; x < DITHER_SIDE; x++)
            for (unsigned bit = 0; 1U << bit < DITHER_SIDE; bit++)
                cells[y][x] =
                    (uint8_t)(cells[y][x] * 4U + ((x ^ y) >> bit & 1) * 2 + (y >> bit & 1));
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, DITHER_SIDE, DITHER_SIDE, 0, GL_LUMINANCE,
                 GL_UNSIGNED_BYTE, cells);
    return name;
}

bool sheet_prepare(struct gpu *gpu, const struct show *show, uint32_t scene, struct error *error)
{
    const struct show_scene *record = &show->scenes[scene];
    bool gradient = scene_has_gradient(record);
    bool pictures = record->layouts.count > 0 || show->scene_count > 1;
    if ((gradient || pictures) && !gpu->square) {
        static const float corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
        glGenBuffers(1, &gpu->square);
        glBindBuffer(GL_ARRAY_BUFFER, gpu->square);
        glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
        gpu->dither = dither_create();
        if (!gpu_check("hold the background", error)) {
            glDeleteBuffers(1, &gpu->square);
            glDeleteTextures(1, &gpu->dither);
            gpu->square = 0;
            return false;
        }
    }
    if (gradient && !gpu->gradient)
        gpu->gradient = program_get(gpu, FEATURE_SHEET | FEATURE_GRADIENT, error);
    if (pictures && !gpu->sheet)
        gpu->sheet = program_get(gpu, FEATURE_SHEET, error);
    return (!gradient || gpu->gradient) && (!pictures || gpu->sheet);
}

static void square_draw(const struct gpu *gpu, const struct program *program, mat4 place)
{
    glUniformMatrix4fv(program->at.mvp, 1, GL_FALSE, place[0]);
    glBindBuffer(GL_ARRAY_BUFFER, gpu->square);
    glVertexAttribPointer(SHOW_POSITION, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(SHOW_POSITION);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisableVertexAttribArray(SHOW_POSITION);
}

// Blends the texture on unit 0, whose alpha is premultiplied.
static void square_blend(const struct gpu *gpu, mat4 place, float opacity)
{
    glUseProgram(gpu->sheet->name);
    glUniform4f(gpu->sheet->at.color, opacity, opacity, opacity, opacity);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    square_draw(gpu, gpu->sheet, place);
    glDisable(GL_BLEND);
}

void sheet_draw_background(const struct painter *painter)
{
    // A gradient covers the clear, but without one a tiler would first load the old picture.
    const struct show_scene *scene = &painter->stage->show->scenes[painter->set->scene];
    glClearColor(scene->top[0], scene->top[1], scene->top[2], 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    // llvmpipe clears a part of the picture four times as fast where no triangle shares the batch.
    const struct gpu *gpu = painter->stage->gpu;
    const struct view *view = painter->view;
    if (gpu->info.software && !painter->set->needs_depth &&
        rectangle_area(painter->area) < (int64_t)view->buffer.width * view->buffer.height)
        glFlush();
    if (!scene_has_gradient(scene))
        return;

    glUseProgram(gpu->gradient->name);
    glUniform4fv(gpu->gradient->at.color, 1, scene->top);
    glUniform4fv(gpu->gradient->at.bottom, 1, scene->bottom);
    glUniform2f(gpu->gradient->at.tiles, (float)view->picture.width / DITHER_SIDE,
                (float)view->picture.height / DITHER_SIDE);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, gpu->dither);
    mat4 place;
    view_place_box(view, NULL, place);
    square_draw(gpu, gpu->gradient, place);
}

static struct rectangle square_area(mat4 place, struct show_size buffer)
{
    float low[2];
    float high[2];
    for (int axis = 0; axis < 2; axis++) {
        float far = place[3][axis] + place[0][axis] + place[1][axis];
        low[axis] = fminf(place[3][axis], far);
        high[axis] = fmaxf(place[3][axis], far);
    }
    return rectangle_from_device(low, high, 1, buffer.width, buffer.height);
}

void sheet_draw_overlays(const struct painter *painter, bool behind)
{
    static const struct show_map smooth = {.wrap = {SHOW_WRAP_CLAMP, SHOW_WRAP_CLAMP}};
    const struct view *view = painter->view;
    struct stage *stage = painter->stage;
    for (uint32_t i = 0; view->layout && i < view->layout->overlays.count; i++) {
        const struct show_overlay *overlay =
            &stage->show->overlays[view->layout->overlays.first + i];
        mat4 place;
        view_place_box(view, &overlay->box, place);
        if ((overlay->behind != 0) != behind ||
            !rectangle_overlaps(square_area(place, view->buffer), painter->area))
            continue;
        texture_bind(&stage->textures[overlay->texture], 0, &smooth);
        square_blend(stage->gpu, place, 1);
    }
}

void sheet_draw_copy(struct gpu *gpu, GLuint texture, float opacity)
{
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, texture);
    square_blend(gpu, (mat4){{2, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 1, 0}, {-1, -1, 0, 1}}, opacity);
}
