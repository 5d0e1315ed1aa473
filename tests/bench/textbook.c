// The coloured cube as the textbooks draw it, off screen: clear everything, test depth, draw.
// Usage: textbook WIDTH HEIGHT FRAMES. It is the baseline that `vitrine bench` is held against.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>

static const char vertex_source[] =
    "attribute vec3 position; attribute vec3 color; uniform mat4 matrix; varying vec3 shade;"
    "void main() { gl_Position = matrix * vec4(position, 1.0); shade = color; }";
static const char fragment_source[] = "precision mediump float; varying vec3 shade;"
                                      "void main() { gl_FragColor = vec4(shade, 1.0); }";

static bool context_open(EGLint width, EGLint height)
{
    static const EGLint wanted[] = {EGL_SURFACE_TYPE,
                                    EGL_PBUFFER_BIT,
                                    EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_ES2_BIT,
                                    EGL_BUFFER_SIZE,
                                    24,
                                    EGL_DEPTH_SIZE,
                                    16,
                                    EGL_NONE};
    static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config = NULL;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || count < 1)
        return false;
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    return eglMakeCurrent(display, surface, surface,
                          eglCreateContext(display, config, EGL_NO_CONTEXT, version));
}

static void shader_attach(GLuint program, GLenum type, const char *source)
{
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void buffer_fill(GLenum target, const void *data, GLsizeiptr size)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_STATIC_DRAW);
}

static void attribute_fill(GLuint slot, vec3 values[24])
{
    buffer_fill(GL_ARRAY_BUFFER, values, sizeof(vec3[24]));
    glVertexAttribPointer(slot, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(slot);
}

static void cube_upload(void)
{
    static const int quad[6] = {0, 1, 2, 2, 1, 3};
    vec3 positions[24];
    vec3 colors[24];
    GLushort indices[36];
    for (int i = 0; i < 24; i++) {
        int face = i / 4;
        positions[i][face % 3] = face < 3 ? 1 : -1;
        positions[i][(face + 1) % 3] = i & 1 ? 1 : -1;
        positions[i][(face + 2) % 3] = i & 2 ? 1 : -1;
        for (int channel = 0; channel < 3; channel++)
            colors[i][channel] = (float)((face + 1) >> channel & 1);
    }
    for (int i = 0; i < 36; i++)
        indices[i] = (GLushort)(i / 6 * 4 + quad[i % 6]);
    attribute_fill(0, positions);
    attribute_fill(1, colors);
    buffer_fill(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof indices);
}

int main(int argc, char **argv)
{
    int number[3] = {0};
    for (int i = 0; i < 3 && i + 1 < argc; i++)
        number[i] = (int)strtol(argv[i + 1], NULL, 10);
    if (argc != 4 || !context_open(number[0], number[1])) {
        fputs("usage: textbook WIDTH HEIGHT FRAMES, with a surfaceless EGL display\n", stderr);
        return 1;
    }
    GLuint program = glCreateProgram();
    shader_attach(program, GL_VERTEX_SHADER, vertex_source);
    shader_attach(program, GL_FRAGMENT_SHADER, fragment_source);
    glBindAttribLocation(program, 0, "position");
    glBindAttribLocation(program, 1, "color");
    glLinkProgram(program);
    glUseProgram(program);
    GLint location = glGetUniformLocation(program, "matrix");
    cube_upload();
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.5F, 0.5F, 0.5F, 1);

    // The camera and the motion are those of classic.ini.
    for (int frame = 0; frame < number[2]; frame++) {
        mat4 matrix;
        glm_perspective(glm_rad(40), (float)number[0] / (float)number[1], 1, 100, matrix);
        glm_translate_z(matrix, -6);
        glm_rotate(matrix, glm_rad((float)frame * 3), (vec3){1, 1, 0});
        glUniformMatrix4fv(location, 1, GL_FALSE, matrix[0]);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glDrawElements(GL_TRIANGLES, 36, GL_UNSIGNED_SHORT, NULL);
        glFinish();
    }
    return glGetError() != GL_NO_ERROR;
}
