#include "render/program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "shaders/embedded.h"

struct shader_text {
    const char *name;
    const char *source;
    bool built_in;
};

// Mesa writes "0:LINE(COLUMN): message", and others "ERROR: 0:LINE: message".
static void log_rewrite(char *log, const char *name, struct error *error)
{
    error_set(error, "%s", "");
    char *rest = NULL;
    for (char *line = strtok_r(log, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const char *separator = *error->text ? "\n" : "";
        char *place = strstr(line, "0:");
        char *end = NULL;
        unsigned long number = place ? strtoul(place + 2, &end, 10) : 0;
        const char *message = number ? strstr(end, ": ") : NULL;
        if (message)
            error_set(error, "%s%s%s:%lu%s", error->text, separator, name, number, message);
        else
            error_set(error, "%s%s%s: %s", error->text, separator, name, line);
    }
    if (!*error->text)
        error_set(error, "%s: the driver refused it, and gave no reason", name);
}

static bool shader_attach(GLuint program, GLenum type, struct shader_text text, uint32_t features,
                          struct error *error)
{
    static const char *const macros[] = {
#define X(name) "#define " #name "\n",
        PROGRAM_FEATURES(X)
#undef X
    };
    const char *parts[LENGTH(macros) + 2];
    GLsizei count = 0;
    for (size_t bit = 0; text.built_in && bit < LENGTH(macros); bit++)
        if (features >> bit & 1)
            parts[count++] = macros[bit];
    if (text.built_in)
        parts[count++] = "#line 1\n";
    parts[count++] = text.source;

    GLuint shader = glCreateShader(type);
    glShaderSource(shader, count, parts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, shader);
    } else {
        char log[sizeof error->text] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        log_rewrite(log, text.name, error);
    }
    glDeleteShader(shader);
    return compiled;
}

static bool program_link(struct program *program, const char *name, struct error *error)
{
    static const char *const attributes[] = {
        [SHOW_POSITION] = "a_position", [SHOW_NORMAL] = "a_normal",
        [SHOW_COLOR] = "a_color",       [SHOW_UV] = "a_uv",
        [SHOW_TANGENT] = "a_tangent",   [SHOW_JOINTS] = "a_joints",
        [SHOW_WEIGHTS] = "a_weights",   [ATTRIBUTE_CELL] = "a_cell",
    };
    static const char *const samplers[SHOW_MAPS] = {
        "u_texture", "u_metal_rough_map", "u_normal_map", "u_occlusion_map", "u_emissive_map",
    };
    for (GLuint i = 0; i < LENGTH(attributes); i++)
        glBindAttribLocation(program->name, i, attributes[i]);
    glLinkProgram(program->name);
    GLint linked = GL_FALSE;
    glGetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[sizeof error->text] = "";
        glGetProgramInfoLog(program->name, sizeof log, NULL, log);
        log_rewrite(log, name, error);
        return false;
    }

#define X(uniform) program->at.uniform = glGetUniformLocation(program->name, "u_" #uniform);
    PROGRAM_UNIFORMS(X)
#undef X
    glUseProgram(program->name);
    for (GLint unit = 0; unit < SHOW_MAPS; unit++)
        glUniform1i(glGetUniformLocation(program->name, samplers[unit]), unit);
    return true;
}

static struct program *program_find_or_add(struct program **list, uint32_t features,
                                           struct shader_text vertex, struct shader_text fragment,
                                           struct error *error)
{
    for (struct program *program = *list; program; program = program->next)
        if (program->features == features &&
            (program->vertex_source == vertex.source ||
             strcmp(program->vertex_source, vertex.source) == 0) &&
            (program->fragment_source == fragment.source ||
             strcmp(program->fragment_source, fragment.source) == 0))
            return program;

    struct program *program = calloc(1, sizeof *program);
    if (!program) {
        error_set_errno(error, ENOMEM, "cannot compile %s", fragment.name);
        return NULL;
    }
    program->features = features;
    program->vertex_source = vertex.source;
    program->fragment_source = fragment.source;
    program->name = glCreateProgram();
    if (!shader_attach(program->name, GL_VERTEX_SHADER, vertex, features, error) ||
        !shader_attach(program->name, GL_FRAGMENT_SHADER, fragment, features, error) ||
        !program_link(program, fragment.built_in ? vertex.name : fragment.name, error)) {
        program_destroy_list(program, true);
        return NULL;
    }
    program->next = *list;
    *list = program;
    return program;
}

static struct shader_text shader_built_in(GLenum type, uint32_t features)
{
    if (type == GL_VERTEX_SHADER)
        return features & FEATURE_SHEET
                   ? (struct shader_text){"built-in sheet.vert", shader_sheet_vert, true}
                   : (struct shader_text){"built-in object.vert", shader_object_vert, true};
    if (features & FEATURE_SHEET)
        return (struct shader_text){"built-in sheet.frag", shader_sheet_frag, true};
    if (features & FEATURE_PER_VERTEX)
        return (struct shader_text){"built-in per_vertex.frag", shader_per_vertex_frag, true};
    return (struct shader_text){"built-in object.frag", shader_object_frag, true};
}

struct program *program_get(struct gpu *gpu, uint32_t features, struct error *error)
{
    return program_find_or_add(&gpu->programs, features,
                               shader_built_in(GL_VERTEX_SHADER, features),
                               shader_built_in(GL_FRAGMENT_SHADER, features), error);
}

static struct shader_text shader_choose(const struct show *show, struct show_shader shader,
                                        GLenum type)
{
    if (shader.source.size == 0)
        return shader_built_in(type, 0);
    return (struct shader_text){show_text(show, shader.name), show_text(show, shader.source),
                                false};
}

struct program *program_get_custom(struct program **list, const struct show *show,
                                   const struct show_material *material, uint32_t features,
                                   struct error *error)
{
    return program_find_or_add(
        list, features, shader_choose(show, material->vertex_shader, GL_VERTEX_SHADER),
        shader_choose(show, material->fragment_shader, GL_FRAGMENT_SHADER), error);
}

void program_destroy_list(struct program *list, bool in_gl)
{
    while (list) {
        struct program *next = list->next;
        if (in_gl)
            glDeleteProgram(list->name);
        free(list);
        list = next;
    }
}
