// Logs a program's draws, uploads, queries and allocations, a line each, with "frame" between
// frames. With GL_SPY_NO_GPU it never waits for the GPU, which a drm-shim does not have.
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#include "wrap.h"

#define SPY(name, parameters, ...) \
    void name parameters           \
    {                              \
        note(#name);               \
        REAL(name)(__VA_ARGS__);   \
    }

#define SPY_RESULT(type, name, parameters, ...) \
    type name parameters                        \
    {                                           \
        note(#name);                            \
        return REAL(name)(__VA_ARGS__);         \
    }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
SPY(glGenBuffers, (GLsizei n, GLuint *names), n, names)
SPY(glGenTextures, (GLsizei n, GLuint *names), n, names)
SPY(glGenFramebuffers, (GLsizei n, GLuint *names), n, names)
SPY(glGenerateMipmap, (GLenum target), target)
SPY(glCompileShader, (GLuint shader), shader)
SPY(glLinkProgram, (GLuint program), program)
SPY(glBufferData, (GLenum to, GLsizeiptr n, const void *data, GLenum use), to, n, data, use)
SPY(glBufferSubData, (GLenum to, GLintptr at, GLsizeiptr n, const void *data), to, at, n, data)
SPY(glRenderbufferStorage, (GLenum to, GLenum format, GLsizei w, GLsizei h), to, format, w, h)
SPY(glTexImage2D,
    (GLenum to, GLint level, GLint inner, GLsizei w, GLsizei h, GLint border, GLenum format,
     GLenum type, const void *data),
    to, level, inner, w, h, border, format, type, data)
SPY(glTexSubImage2D,
    (GLenum to, GLint level, GLint x, GLint y, GLsizei w, GLsizei h, GLenum format, GLenum type,
     const void *data),
    to, level, x, y, w, h, format, type, data)
SPY(glReadPixels, (GLint x, GLint y, GLsizei w, GLsizei h, GLenum format, GLenum type, void *data),
    x, y, w, h, format, type, data)
SPY(glGetIntegerv, (GLenum name, GLint *value), name, value)
SPY(glGetFloatv, (GLenum name, GLfloat *value), name, value)
SPY(glGetProgramiv, (GLuint program, GLenum name, GLint *value), program, name, value)
SPY_RESULT(GLenum, glGetError, (void))
SPY_RESULT(GLenum, glCheckFramebufferStatus, (GLenum target), target)
SPY_RESULT(GLint, glGetUniformLocation, (GLuint program, const GLchar *name), program, name)
SPY_RESULT(GLint, glGetAttribLocation, (GLuint program, const GLchar *name), program, name)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static GLint integer_get(GLenum name)
{
    GLint value = 0;
    REAL(glGetIntegerv)(name, &value);
    return value;
}

// "draw VERTICES INSTANCES INDEX_BITS"
static void draw_note(GLsizei count, GLsizei instances, GLenum type)
{
    int bits = type == GL_UNSIGNED_INT ? 32 : type == GL_UNSIGNED_SHORT ? 16 : type ? 8 : 0;
    note("draw %d %d %d", count, instances, bits);
    if (type && !integer_get(GL_ELEMENT_ARRAY_BUFFER_BINDING))
        note("indices-from-client-memory");
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
    draw_note(count, 1, 0);
    REAL(glDrawArrays)(mode, first, count);
}

void glDrawElements(GLenum mode, GLsizei count, GLenum type, const void *indices)
{
    draw_note(count, 1, type);
    REAL(glDrawElements)(mode, count, type, indices);
}

static void (*real_draw_arrays)(GLenum, GLint, GLsizei, GLsizei);
static void (*real_draw_elements)(GLenum, GLsizei, GLenum, const void *, GLsizei);

static void draw_arrays_instanced(GLenum mode, GLint first, GLsizei count, GLsizei instances)
{
    draw_note(count, instances, 0);
    real_draw_arrays(mode, first, count, instances);
}

static void draw_elements_instanced(GLenum mode, GLsizei count, GLenum type, const void *indices,
                                    GLsizei instances)
{
    draw_note(count, instances, type);
    real_draw_elements(mode, count, type, indices, instances);
}

typedef __eglMustCastToProperFunctionPointerType procedure;

procedure eglGetProcAddress(const char *procname)
{
    procedure found = REAL(eglGetProcAddress)(procname);
    if (strncmp(procname, "gl", 2) == 0)
        note("optional %s", procname);
    if (found && strstr(procname, "glDrawArraysInstanced")) {
        real_draw_arrays = (__typeof__(real_draw_arrays))found;
        return (procedure)draw_arrays_instanced;
    }
    if (found && strstr(procname, "glDrawElementsInstanced")) {
        real_draw_elements = (__typeof__(real_draw_elements))found;
        return (procedure)draw_elements_instanced;
    }
    return found;
}

// "clear COLOUR DEPTH PIXELS", where PIXELS is -1 for the whole buffer.
void glClear(GLbitfield mask)
{
    GLint box[4];
    REAL(glGetIntegerv)(GL_SCISSOR_BOX, box);
    note("clear %d %d %d", !!(mask & GL_COLOR_BUFFER_BIT), !!(mask & GL_DEPTH_BUFFER_BIT),
         integer_get(GL_SCISSOR_TEST) ? box[2] * box[3] : -1);
    REAL(glClear)(mask);
}

static void frame_end(void)
{
    for (GLenum error; (error = REAL(glGetError)());)
        note("error %#x", error);
    note("frame");
}

void glFinish(void)
{
    if (getenv("GL_SPY_NO_GPU"))
        REAL(glFlush)();
    else
        REAL(glFinish)();
    frame_end();
}

EGLBoolean eglSwapBuffers(EGLDisplay dpy, EGLSurface surface)
{
    frame_end();
    return REAL(eglSwapBuffers)(dpy, surface);
}

// Only the program's own allocations are of interest, and not the driver's.
static void allocation_note(const void *caller)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const ElfW(Phdr) *headers = (const ElfW(Phdr) *)getauxval(AT_PHDR);
    ElfW(Addr) base = (ElfW(Addr))headers - headers[0].p_vaddr; // the first is PT_PHDR
    for (size_t i = 0; i < getauxval(AT_PHNUM); i++)
        if (headers[i].p_type == PT_LOAD &&
            (ElfW(Addr))caller - base - headers[i].p_vaddr < headers[i].p_memsz)
            note("allocate");
}

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nmemb, size_t size);
void *__libc_realloc(void *ptr, size_t size);

void *malloc(size_t size)
{
    allocation_note(__builtin_return_address(0));
    return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    allocation_note(__builtin_return_address(0));
    return __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    allocation_note(__builtin_return_address(0));
    return __libc_realloc(ptr, size);
}

void *reallocarray(void *ptr, size_t nmemb, size_t size)
{
    allocation_note(__builtin_return_address(0));
    return REAL(reallocarray)(ptr, nmemb, size);
}
