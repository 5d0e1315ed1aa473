// Compiles variants of the built-in shaders and draws with each, since a board's driver makes its
// machine code only then. Usage: variants [FEATURE,FEATURE,...]...; with none it lists the
// features. Each variant is named on standard error, so that what the driver says there follows its
// cause.
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "render/program.h"

static const char *const feature_names[] = {
#define X(name) #name,
    PROGRAM_FEATURES(X)
#undef X
};

static uint32_t features_parse(char *list)
{
    uint32_t features = 0;
    for (const char *name; (name = strsep(&list, ","));)
        for (size_t bit = 0; bit < LENGTH(feature_names); bit++)
            if (strcmp(name, feature_names[bit]) == 0)
                features |= 1U << bit;
    return features;
}

// vc4 blends each sample in the shader, so antialiasing is its harder case.
static bool surface_bind(const struct gpu *gpu, struct error *error)
{
    static const EGLint size[] = {EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE};
    const struct canvas_spec spec = {.samples = 4, .depth = true};
    EGLConfig config = NULL;
    if (!gpu_choose_config(gpu, &spec, EGL_PBUFFER_BIT, &config, error))
        return false;
    EGLSurface surface = eglCreatePbufferSurface(gpu->display, config, size);
    glViewport(0, 0, 64, 64);
    return eglMakeCurrent(gpu->display, surface, surface, gpu->context) ||
           gpu_fail("use a surface", error);
}

static void vertices_bind(void)
{
    static const GLfloat corners[3][4] = {{0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}};
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    for (GLuint slot = 0; slot <= ATTRIBUTE_CELL; slot++) {
        glVertexAttribPointer(slot, 4, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(slot);
    }
}

// Mesa would wait for the GPU while it made a texture to stand in for a missing one.
static void textures_bind(void)
{
    for (GLenum unit = 0; unit < SHOW_MAPS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, "rgba");
    }
}

static bool variant_draw(struct gpu *gpu, char *names, struct error *error)
{
    fprintf(stderr, "variant %s\n", names);
    uint32_t features = features_parse(names);
    const struct program *program = program_get(gpu, features, error);
    if (!program)
        return false;
    glUseProgram(program->name);
    glEnable(GL_DEPTH_TEST);
    (features & (FEATURE_BLEND | FEATURE_SHEET) ? glEnable : glDisable)(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawArrays(features & FEATURE_POINTS ? GL_POINTS : GL_TRIANGLES, 0, 3);
    glFinish();
    return gpu_check("draw", error);
}

int main(int argc, char **argv)
{
    if (argc == 1) {
        for (size_t bit = 0; bit < LENGTH(feature_names); bit++)
            puts(feature_names[bit]);
        return 0;
    }
    struct error error;
    struct gpu *gpu = gpu_create_headless(&error);
    bool drawn = gpu && surface_bind(gpu, &error);
    if (drawn) {
        puts(gpu_get_info(gpu)->renderer);
        vertices_bind();
        textures_bind();
    }
    for (int i = 1; drawn && i < argc; i++)
        drawn = variant_draw(gpu, argv[i], &error);
    if (!drawn)
        fprintf(stderr, "%s\n", error.text);
    return !drawn;
}
