#include "render/canvas.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "play/damage.h"
#include "play/traits.h"
#include "render/samples.h"
#include "render/sheet.h"

enum {
    TILE_SIZE = 64
};

struct canvas {
    struct gpu *gpu;
    struct canvas_spec spec; // of the surface alone
    struct samples samples;
    bool window;
    EGLSurface surface;
    EGLContext context; // the GPU's, where that suits any surface
    GLuint leaving;     // during a fade, the picture of the scene that is going

    // The last frame, unless `shown` is NULL. The pointer is only compared, never followed.
    const struct show *shown;
    struct hash checksum;
    struct frame frame;
    struct view view;
    struct rectangle moving;
    struct damage damage;
};

static struct canvas *canvas_create(struct gpu *gpu, void *window, const struct canvas_spec *spec,
                                    struct error *error)
{
    EGLConfig config = NULL;
    if (spec->width > gpu->info.max_size || spec->height > gpu->info.max_size) {
        error_set(error, "%ux%u is more than the %u pixels each way that %s can draw", spec->width,
                  spec->height, gpu->info.max_size, gpu->info.renderer);
        return NULL;
    }
    struct canvas_spec surface = *spec;
    if (spec->samples > 0 && gpu->blit_framebuffer) {
        surface.samples = 0;
        surface.depth = false;
    }
    if (!gpu_choose_config(gpu, &surface, window ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT, &config,
                           error))
        return NULL;
    struct canvas *canvas = calloc(1, sizeof *canvas);
    if (!canvas) {
        error_set_errno(error, ENOMEM, "cannot create a surface");
        return NULL;
    }
    *canvas = (struct canvas){.gpu = gpu, .spec = surface, .window = window != NULL};

    const EGLint size[] = {EGL_WIDTH, (EGLint)spec->width, EGL_HEIGHT, (EGLint)spec->height,
                           EGL_NONE};
    canvas->context = gpu->any_config ? gpu->context : gpu_create_context(gpu, config);
    if (canvas->context != EGL_NO_CONTEXT)
        canvas->surface =
            window ? eglCreateWindowSurface(gpu->display, config, (EGLNativeWindowType)window, NULL)
                   : eglCreatePbufferSurface(gpu->display, config, size);
    if (canvas->surface == EGL_NO_SURFACE)
        gpu_fail("create a surface", error);
    else if (surface.samples == spec->samples ||
             samples_init(&canvas->samples, gpu, config, spec, error))
        return canvas;
    canvas_destroy(canvas);
    return NULL;
}

struct canvas *canvas_create_window(struct gpu *gpu, void *gbm_surface,
                                    const struct canvas_spec *spec, struct error *error)
{
    return canvas_create(gpu, gbm_surface, spec, error);
}

struct canvas *canvas_create_offscreen(struct gpu *gpu, const struct canvas_spec *spec,
                                       struct error *error)
{
    return canvas_create(gpu, NULL, spec, error);
}

static bool canvas_is_current(const struct canvas *canvas)
{
    return canvas->surface != EGL_NO_SURFACE && eglGetCurrentSurface(EGL_DRAW) == canvas->surface;
}

static bool canvas_bind(struct canvas *canvas, struct error *error)
{
    return canvas_is_current(canvas) ||
           eglMakeCurrent(canvas->gpu->display, canvas->surface, canvas->surface,
                          canvas->context) ||
           gpu_fail("draw on the surface", error);
}

static void canvas_end_fade(struct canvas *canvas)
{
    glDeleteTextures(1, &canvas->leaving);
    canvas->leaving = 0;
}

void canvas_destroy(struct canvas *canvas)
{
    if (!canvas)
        return;
    struct gpu *gpu = canvas->gpu;
    struct error ignored;
    if (gpu_bind(gpu, &ignored)) {
        canvas_end_fade(canvas);
        samples_finish(&canvas->samples);
    }
    // EGL would keep a current surface alive, past the end of the GBM surface under it.
    if (canvas_is_current(canvas))
        eglMakeCurrent(gpu->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (canvas->surface != EGL_NO_SURFACE)
        eglDestroySurface(gpu->display, canvas->surface);
    if (canvas->context != gpu->context && canvas->context != EGL_NO_CONTEXT)
        eglDestroyContext(gpu->display, canvas->context);
    free(canvas);
}

static struct rectangle canvas_whole(const struct canvas *canvas)
{
    return (struct rectangle){0, 0, (int32_t)canvas->spec.width, (int32_t)canvas->spec.height};
}

static bool canvas_shows_scene(const struct canvas *canvas, const struct show *show,
                               const struct frame *frame)
{
    return canvas->shown == show &&
           memcmp(&canvas->checksum, &show->checksum, sizeof show->checksum) == 0 &&
           canvas->frame.moment.scene == frame->moment.scene;
}

// Whether time is all that has changed since the last frame.
static bool canvas_is_steady(const struct canvas *canvas, const struct show *show,
                             const struct frame *frame)
{
    const struct frame *last = &canvas->frame;
    return canvas_shows_scene(canvas, show, frame) && last->moment.leaving == SHOW_NONE &&
           frame->moment.leaving == SHOW_NONE && last->rotate == frame->rotate &&
           last->coarse == frame->coarse && last->orbit.yaw == frame->orbit.yaw &&
           last->orbit.pitch == frame->orbit.pitch && last->orbit.zoom == frame->orbit.zoom;
}

bool canvas_differs(const struct canvas *canvas, const struct stage *stage,
                    const struct frame *frame)
{
    return !canvas_is_steady(canvas, stage->show, frame) ||
           (frame->moment.time != canvas->frame.moment.time &&
            scene_moves(stage->show, frame->moment.scene));
}

// How many frames ago the buffer was drawn, or 0 if its content is not to be relied on.
static unsigned canvas_buffer_age(const struct canvas *canvas)
{
    // A window's own samples are resolved whole into each buffer, and need not last until the next.
    EGLint age = canvas->window ? 0 : 1;
    if (canvas->window && canvas->gpu->buffer_age && canvas->spec.samples == 0)
        eglQuerySurface(canvas->gpu->display, canvas->surface, EGL_BUFFER_AGE_EXT, &age);
    return age > 0 ? (unsigned)age : 0;
}

// Confines drawing to what the buffer lacks, where that is cheaper than starting afresh.
static struct rectangle canvas_confine(struct canvas *canvas)
{
    const struct gpu *gpu = canvas->gpu;
    struct rectangle whole = canvas_whole(canvas);
    struct rectangle area = damage_since(&canvas->damage, canvas_buffer_age(canvas), whole);
    // v3d resolves whole tiles in hardware, and any other area with a shader.
    if (canvas->samples.framebuffer && !gpu->info.software)
        area = rectangle_to_tiles(area, TILE_SIZE, whole);
    glViewport(0, 0, whole.right, whole.bottom);
    glDisable(GL_DITHER);

    // A tiler reads each tile of a partial repaint as well as writes it, so half is break-even.
    if (rectangle_area(area) * 100 > rectangle_area(whole) * (gpu->info.software ? 80 : 50)) {
        glDisable(GL_SCISSOR_TEST);
        return whole;
    }
    EGLint box[] = {area.left, whole.bottom - area.bottom, area.right - area.left,
                    area.bottom - area.top};
    if (canvas->window && gpu->set_damage_region)
        gpu->set_damage_region(gpu->display, canvas->surface, box, 1);
    glEnable(GL_SCISSOR_TEST);
    glScissor(box[0], box[1], box[2], box[3]);
    return area;
}

static void canvas_paint_scene(const struct canvas *canvas, struct painter painter)
{
    samples_begin(&canvas->samples);
    sheet_draw_background(&painter);
    sheet_draw_overlays(&painter, true);
    painter_draw_objects(&painter);
    samples_resolve(&canvas->samples, canvas->gpu, painter.area, canvas->spec.height);
    sheet_draw_overlays(&painter, false);
}

static void canvas_view(const struct canvas *canvas, const struct stage *stage, uint32_t scene,
                        const struct frame *frame, struct view *view)
{
    view_init(view, stage->show, scene, (struct show_size){canvas->spec.width, canvas->spec.height},
              frame);
}

// Paints the scene that is going, and keeps its picture. With no memory for that, the fade
// becomes a cut.
static void canvas_keep_leaving(struct canvas *canvas, struct painter painter,
                                const struct frame *frame)
{
    struct error ignored;
    if (!canvas->leaving) {
        canvas->leaving = texture_create_blank(GL_RGB, canvas->spec.width, canvas->spec.height);
        if (!gpu_check("hold a fade", &ignored)) {
            canvas_end_fade(canvas);
            return;
        }
    }
    struct view view;
    canvas_view(canvas, painter.stage, painter.set->scene, frame, &view);
    painter.view = &view;
    pose_update(painter.set->pose, &view, frame->moment.leaving_time);
    canvas_paint_scene(canvas, painter);
    glBindTexture(GL_TEXTURE_2D, canvas->leaving);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, painter.area.right, painter.area.bottom);
    if (!gpu_check("hold a fade", &ignored))
        canvas_end_fade(canvas);
}

static bool canvas_paint(struct canvas *canvas, struct stage *stage, const struct frame *frame,
                         struct canvas_report *report, struct error *error)
{
    const struct moment *moment = &frame->moment;
    struct painter painter = {.stage = stage, .view = &canvas->view, .coarse = frame->coarse};
    struct painter leaving = painter;
    painter.set = stage_require(stage, moment->scene, error);
    if (!painter.set || (moment->leaving != SHOW_NONE &&
                         !(leaving.set = stage_require(stage, moment->leaving, error))))
        return false;

    bool steady = canvas_is_steady(canvas, stage->show, frame);
    struct pose *pose = painter.set->pose;
    if (!steady)
        canvas_view(canvas, stage, moment->scene, frame, &canvas->view);
    pose_update(pose, &canvas->view, moment->time);
    report->damage = steady ? rectangle_join(canvas->moving, pose->moving) : canvas_whole(canvas);
    canvas->moving = pose->moving;
    damage_add(&canvas->damage, report->damage);
    report->repainted = painter.area = leaving.area = canvas_confine(canvas);

    if (leaving.set) {
        canvas_keep_leaving(canvas, leaving, frame);
        pose_update(pose, &canvas->view, moment->time); // a scene can follow itself
    } else if (canvas->leaving) {
        canvas_end_fade(canvas);
    }
    canvas_paint_scene(canvas, painter);
    if (canvas->leaving)
        sheet_draw_copy(canvas->gpu, canvas->leaving, 1 - moment->fade);
    return true;
}

static bool canvas_finish_frame(struct canvas *canvas, struct error *error)
{
    const struct gpu *gpu = canvas->gpu;
    // This saves a tiler from writing depth out to memory.
    if (canvas->spec.depth && gpu->discard_framebuffer)
        gpu->discard_framebuffer(GL_FRAMEBUFFER, 1, &(GLenum){GL_DEPTH_EXT});
    return !canvas->window || eglSwapBuffers(gpu->display, canvas->surface) ||
           gpu_fail("finish the frame", error);
}

bool canvas_draw(struct canvas *canvas, struct stage *stage, const struct frame *frame,
                 struct canvas_report *report, struct error *error)
{
    // Only a scene's first frame is checked, because asking GL for errors can stall.
    bool known = canvas_shows_scene(canvas, stage->show, frame);
    bool drawn = canvas_bind(canvas, error) && canvas_paint(canvas, stage, frame, report, error) &&
                 (known || gpu_check("draw the scene", error)) &&
                 canvas_finish_frame(canvas, error);
    canvas->shown = drawn ? stage->show : NULL;
    canvas->checksum = stage->show->checksum;
    canvas->frame = *frame;
    if (!drawn)
        canvas->damage = (struct damage){0};
    return drawn;
}

void canvas_wait(struct canvas *canvas)
{
    if (canvas_is_current(canvas))
        glFinish();
}

bool canvas_read(struct canvas *canvas, uint8_t *pixels, struct error *error)
{
    if (!canvas_bind(canvas, error))
        return false;
    // llvmpipe reads only the first of a pixel's samples, but averages them in a copy.
    struct rectangle whole = canvas_whole(canvas);
    struct target resolved = {0};
    if (canvas->spec.samples > 0) {
        GLuint copy = texture_create_blank(GL_RGB, canvas->spec.width, canvas->spec.height);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, whole.right, whole.bottom);
        target_init(&resolved, copy);
    }
    glReadPixels(0, 0, whole.right, whole.bottom, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    target_finish(&resolved);
    return gpu_check("give back the picture", error);
}
