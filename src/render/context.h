// The inside of a GPU, for the rest of the renderer.
#pragma once

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>

#include "render/canvas.h"
#include "show/request.h"

struct gpu {
    struct gpu_info info;
    EGLDisplay display;
    EGLContext context;
    EGLSurface idle; // current while there is no canvas, where a context cannot go without one
    bool any_config; // the one context can draw on every surface
    bool buffer_age;
    bool byte_indices; // the hardware reads them as they are
    // Each of these is NULL where the driver lacks it.
    PFNEGLSETDAMAGEREGIONKHRPROC set_damage_region;
    PFNGLDISCARDFRAMEBUFFEREXTPROC discard_framebuffer;
    PFNGLDRAWARRAYSINSTANCEDEXTPROC draw_arrays_instanced;
    PFNGLDRAWELEMENTSINSTANCEDEXTPROC draw_elements_instanced;
    PFNGLVERTEXATTRIBDIVISOREXTPROC attribute_divisor;
    PFNGLRENDERBUFFERSTORAGEMULTISAMPLEANGLEPROC storage_multisample; // with the next, from GLES 3
    PFNGLBLITFRAMEBUFFERANGLEPROC blit_framebuffer;
    PFNGLFRAMEBUFFERPARAMETERIMESAPROC framebuffer_parameter;
    // Made when first needed, and kept from show to show.
    struct program *programs;
    struct program *sheet, *gradient; // among those
    GLuint square, dither;
};

// Makes some context of this GPU current, for uploads.
bool gpu_bind(struct gpu *gpu, struct error *error);

// A context that shares this GPU's objects, or EGL_NO_CONTEXT.
EGLContext gpu_create_context(const struct gpu *gpu, EGLConfig config);

// The leanest config for the spec. `surface_type` is EGL_WINDOW_BIT or EGL_PBUFFER_BIT.
bool gpu_choose_config(const struct gpu *gpu, const struct canvas_spec *spec, EGLint surface_type,
                       EGLConfig *config, struct error *error);

// Sets the error from EGL's, and returns false.
bool gpu_fail(const char *action, struct error *error);

// Fails if GL has flagged an error. It can stall, so a steady frame does not call it.
bool gpu_check(const char *action, struct error *error);
