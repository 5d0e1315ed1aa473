#include "render/gpu.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "render/context.h"
#include "render/program.h"

static bool extension_listed(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at += length)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

static bool text_has_any(const char *text, const char *const *words)
{
    while (*words && !strcasestr(text, *words))
        words++;
    return *words != NULL;
}

bool gpu_fail(const char *action, struct error *error)
{
    EGLint code = eglGetError();
    if (code == EGL_BAD_ALLOC)
        return error_set_errno(error, ENOMEM, "cannot %s", action);
    return error_set(error, "cannot %s: EGL error 0x%04x", action, (unsigned)code);
}

bool gpu_check(const char *action, struct error *error)
{
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        return error_set_errno(error, ENOMEM, "the GPU cannot %s", action);
    return code == GL_NO_ERROR ||
           error_set(error, "the GPU cannot %s: GL error 0x%04x", action, code);
}

static EGLint config_get(const struct gpu *gpu, EGLConfig config, EGLint name)
{
    EGLint value = 0;
    eglGetConfigAttrib(gpu->display, config, name, &value);
    return value;
}

// Lower is better, and negative is unfit. EGL's own order puts 10-bit colour first.
static int config_rank(const struct gpu *gpu, EGLConfig config, const struct canvas_spec *spec,
                       EGLint surface_type)
{
    bool format_fits = surface_type == EGL_WINDOW_BIT
                           ? (uint32_t)config_get(gpu, config, EGL_NATIVE_VISUAL_ID) == spec->format
                           : config_get(gpu, config, EGL_RED_SIZE) == 8;
    int depth = config_get(gpu, config, EGL_DEPTH_SIZE);
    if (!format_fits || (uint32_t)config_get(gpu, config, EGL_SAMPLES) != spec->samples ||
        (spec->depth && depth == 0))
        return -1;
    return 4 * (spec->depth ? abs(depth - 24) : depth) + config_get(gpu, config, EGL_STENCIL_SIZE) +
           (config_get(gpu, config, EGL_ALPHA_SIZE) > 0);
}

bool gpu_choose_config(const struct gpu *gpu, const struct canvas_spec *spec, EGLint surface_type,
                       EGLConfig *config, struct error *error)
{
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, surface_type, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE,
    };
    EGLConfig configs[1024];
    EGLint count = 0;
    if (!eglChooseConfig(gpu->display, wanted, configs, LENGTH(configs), &count))
        return gpu_fail("list the driver's configs", error);

    int best = -1;
    for (EGLint i = 0; i < count; i++) {
        int rank = config_rank(gpu, configs[i], spec, surface_type);
        if (rank >= 0 && (best < 0 || rank < best)) {
            best = rank;
            *config = configs[i];
        }
    }
    return best >= 0 || error_set(error, "the driver offers no surface with %u samples%s",
                                  spec->samples, spec->depth ? " and depth" : "");
}

EGLContext gpu_create_context(const struct gpu *gpu, EGLConfig config)
{
    static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    return eglCreateContext(gpu->display, config, gpu->context, version);
}

bool gpu_bind(struct gpu *gpu, struct error *error)
{
    return eglGetCurrentDisplay() == gpu->display ||
           eglMakeCurrent(gpu->display, gpu->idle, gpu->idle, gpu->context) ||
           gpu_fail("use the GLES2 context", error);
}

static bool gpu_open_context(struct gpu *gpu, struct error *error)
{
    const char *extensions = eglQueryString(gpu->display, EGL_EXTENSIONS);
    bool surfaceless = extension_listed(extensions, "EGL_KHR_surfaceless_context");
    gpu->any_config = extension_listed(extensions, "EGL_KHR_no_config_context");
    if (extension_listed(extensions, "EGL_KHR_partial_update"))
        gpu->set_damage_region = (void *)eglGetProcAddress("eglSetDamageRegionKHR");
    gpu->buffer_age = gpu->set_damage_region || extension_listed(extensions, "EGL_EXT_buffer_age");

    const EGLint wanted[] = {
        EGL_SURFACE_TYPE,
        surfaceless ? 0 : EGL_PBUFFER_BIT,
        EGL_RENDERABLE_TYPE,
        EGL_OPENGL_ES2_BIT,
        EGL_NONE,
    };
    EGLConfig config = NULL;
    EGLint count = 0;
    if (!eglChooseConfig(gpu->display, wanted, &config, 1, &count) || count == 0)
        return error_set(error, "the GPU's driver cannot draw with GLES2 off screen");
    if (!surfaceless) {
        static const EGLint size[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
        gpu->idle = eglCreatePbufferSurface(gpu->display, config, size);
    }
    if (eglBindAPI(EGL_OPENGL_ES_API))
        gpu->context = gpu_create_context(gpu, gpu->any_config ? EGL_NO_CONFIG_KHR : config);
    if (gpu->context == EGL_NO_CONTEXT)
        return gpu_fail("create a GLES2 context", error);
    return gpu_bind(gpu, error);
}

static void *function_find(const char *name, const char *suffix)
{
    char full[64];
    snprintf(full, sizeof full, "%s%s", name, suffix);
    return (void *)eglGetProcAddress(full);
}

static void gpu_find_instancing(struct gpu *gpu, const char *extensions, bool gles3)
{
    const char *suffix = gles3                                                       ? ""
                         : extension_listed(extensions, "GL_EXT_instanced_arrays")   ? "EXT"
                         : extension_listed(extensions, "GL_ANGLE_instanced_arrays") ? "ANGLE"
                                                                                     : NULL;
    if (!suffix)
        return;
    gpu->draw_arrays_instanced = function_find("glDrawArraysInstanced", suffix);
    gpu->draw_elements_instanced = function_find("glDrawElementsInstanced", suffix);
    gpu->attribute_divisor = function_find("glVertexAttribDivisor", suffix);
    gpu->info.instancing =
        gpu->draw_arrays_instanced && gpu->draw_elements_instanced && gpu->attribute_divisor;
}

static void gpu_describe(struct gpu *gpu)
{
    static const char *const software[] = {"llvmpipe", "softpipe", "swrast", "SwiftShader", NULL};
    // Others, such as older Radeons, widen byte indices on the CPU at every draw.
    static const char *const byte_readers[] = {"VC4", "V3D", "Mali", "Intel", "llvmpipe", NULL};
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    snprintf(gpu->info.renderer, sizeof gpu->info.renderer, "%s", renderer ? renderer : "unknown");
    gpu->info.software = text_has_any(gpu->info.renderer, software);
    gpu->byte_indices = text_has_any(gpu->info.renderer, byte_readers);

    GLint texture = 0;
    GLint target = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture);
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &target);
    gpu->info.max_size = (uint32_t)MIN(MIN(texture, target), SHOW_SIZE_LIMIT);

    const char *extensions = (const char *)glGetString(GL_EXTENSIONS);
    if (extension_listed(extensions, "GL_EXT_discard_framebuffer"))
        gpu->discard_framebuffer = function_find("glDiscardFramebuffer", "EXT");
    const char *version = (const char *)glGetString(GL_VERSION);
    bool gles3 = version && strncmp(version, "OpenGL ES 3", 11) == 0;
    gpu_find_instancing(gpu, extensions, gles3);
    if (gles3 && gpu->any_config) {
        gpu->storage_multisample = function_find("glRenderbufferStorageMultisample", "");
        gpu->blit_framebuffer = function_find("glBlitFramebuffer", "");
        if (extension_listed(extensions, "GL_MESA_framebuffer_flip_y"))
            gpu->framebuffer_parameter = function_find("glFramebufferParameteri", "MESA");
    }
}

static struct gpu *gpu_create(EGLenum platform, void *native, struct error *error)
{
    struct gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu) {
        error_set_errno(error, ENOMEM, "cannot open the GPU");
        return NULL;
    }
    if (extension_listed(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), "EGL_EXT_platform_base")) {
        PFNEGLGETPLATFORMDISPLAYEXTPROC get_display = function_find("eglGetPlatformDisplay", "EXT");
        gpu->display = get_display(platform, native, NULL);
    }
    if (gpu->display == EGL_NO_DISPLAY)
        gpu->display = eglGetDisplay((EGLNativeDisplayType)native);

    if (gpu->display == EGL_NO_DISPLAY || !eglInitialize(gpu->display, NULL, NULL)) {
        error_set(error, "EGL found no driver; install libegl-mesa0 and libgl1-mesa-dri");
    } else if (gpu_open_context(gpu, error)) {
        gpu_describe(gpu);
        return gpu;
    }
    gpu_destroy(gpu);
    return NULL;
}

void gpu_load_libraries(void)
{
    eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
}

struct gpu *gpu_create_gbm(void *gbm_device, struct error *error)
{
    return gpu_create(EGL_PLATFORM_GBM_KHR, gbm_device, error);
}

struct gpu *gpu_create_headless(struct error *error)
{
    return gpu_create(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, error);
}

void gpu_destroy(struct gpu *gpu)
{
    if (!gpu)
        return;
    // GL's objects go with the context.
    program_destroy_list(gpu->programs, false);
    if (gpu->display != EGL_NO_DISPLAY) {
        if (eglGetCurrentDisplay() == gpu->display)
            eglMakeCurrent(gpu->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        if (gpu->context != EGL_NO_CONTEXT)
            eglDestroyContext(gpu->display, gpu->context);
        eglTerminate(gpu->display);
    }
    free(gpu);
}

const struct gpu_info *gpu_get_info(const struct gpu *gpu)
{
    return &gpu->info;
}
