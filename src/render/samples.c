#include "render/samples.h"

#include <errno.h>

static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};

bool samples_init(struct samples *samples, struct gpu *gpu, EGLConfig config,
                  const struct canvas_spec *spec, struct error *error)
{
    if (!gpu_bind(gpu, error))
        return false;
    // A resolve cannot convert, so the colour format is the surface's.
    EGLint red = 0;
    EGLint alpha = 0;
    eglGetConfigAttrib(gpu->display, config, EGL_RED_SIZE, &red);
    eglGetConfigAttrib(gpu->display, config, EGL_ALPHA_SIZE, &alpha);
    const GLenum formats[] = {
        red < 8     ? GL_RGB565
        : alpha > 0 ? GL_RGBA8_OES
                    : GL_RGB8_OES,
        GL_DEPTH_COMPONENT24_OES,
    };

    glGenFramebuffers(1, &samples->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, samples->framebuffer);
    // v3d resolves in its tile buffer, with no shader, only if rows run as the surface's do.
    if (gpu->framebuffer_parameter)
        gpu->framebuffer_parameter(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_TRUE);
    for (int i = 0; i < (spec->depth ? 2 : 1); i++) {
        glGenRenderbuffers(1, &samples->buffers[i]);
        glBindRenderbuffer(GL_RENDERBUFFER, samples->buffers[i]);
        gpu->storage_multisample(GL_RENDERBUFFER, (GLsizei)spec->samples, formats[i],
                                 (GLsizei)spec->width, (GLsizei)spec->height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachments[i], GL_RENDERBUFFER,
                                  samples->buffers[i]);
    }
    // Mesa reports storage that it could not get only by leaving the framebuffer incomplete.
    bool complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    return gpu_check("hold the samples", error) &&
           (complete || error_set_errno(error, ENOMEM, "the GPU cannot hold the samples"));
}

void samples_finish(struct samples *samples)
{
    glDeleteFramebuffers(1, &samples->framebuffer);
    glDeleteRenderbuffers(2, samples->buffers);
    *samples = (struct samples){0};
}

void samples_begin(const struct samples *samples)
{
    if (samples->framebuffer)
        glBindFramebuffer(GL_FRAMEBUFFER, samples->framebuffer);
}

void samples_resolve(const struct samples *samples, const struct gpu *gpu, struct rectangle area,
                     uint32_t height)
{
    if (!samples->framebuffer)
        return;
    // A discard saves a tiler from writing depth out now, and from reading colour back next time.
    if (gpu->discard_framebuffer)
        gpu->discard_framebuffer(GL_FRAMEBUFFER, 1, &attachments[1]);
    GLint low = (GLint)height - area.bottom;
    GLint high = (GLint)height - area.top;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER_ANGLE, 0);
    gpu->blit_framebuffer(area.left, low, area.right, high, area.left, low, area.right, high,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (gpu->discard_framebuffer) {
        glBindFramebuffer(GL_FRAMEBUFFER, samples->framebuffer);
        gpu->discard_framebuffer(GL_FRAMEBUFFER, 1, &attachments[0]);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}
