#include "render/geometry.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    BATCH_INDICES = 1 << 20
};

// GL takes an offset into a buffer where it once took a pointer.
static const void *buffer_offset(size_t offset)
{
    return (const void *)offset; // NOLINT(performance-no-int-to-ptr)
}

static GLuint buffer_create(GLenum target, const void *data, size_t size, size_t *spent)
{
    GLuint name = 0;
    glGenBuffers(1, &name);
    glBindBuffer(target, name);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    *spent += size;
    return name;
}

// GPUs with no instancing are also those whose vertex shaders are too small for it.
bool geometry_skins_on_cpu(const struct gpu *gpu, const struct show_mesh *mesh)
{
    return !gpu->info.instancing && mesh->attributes[SHOW_JOINTS].components > 0;
}

uint32_t geometry_most_copies(const struct gpu *gpu, const struct show_mesh *mesh)
{
    if (gpu->info.instancing)
        return UINT32_MAX;
    if (mesh->morphs.count > 0 || geometry_skins_on_cpu(gpu, mesh))
        return 1;
    return MIN(SHOW_MESH_VERTICES / mesh->vertex_count, BATCH_INDICES / MAX(mesh->index_count, 1));
}

static bool geometry_upload_vertices(struct geometry *geometry, const struct show *show,
                                     size_t *spent)
{
    struct show_blob blob = geometry->mesh->vertices;
    size_t size = (size_t)blob.size * geometry->repeats;
    uint8_t *copy = NULL;
    if (geometry->repeats > 1 || geometry->mesh->morphs.count > 0) {
        copy = malloc(size);
        if (!copy)
            return false;
        for (size_t at = 0; at < size; at += blob.size)
            memcpy(copy + at, show_bytes(show, blob), blob.size);
    }
    geometry->vertices =
        buffer_create(GL_ARRAY_BUFFER, copy ? copy : show_bytes(show, blob), size, spent);
    if (geometry->mesh->morphs.count > 0)
        geometry->morphed = copy;
    else
        free(copy);
    show_forget(show, blob);
    return true;
}

// The buffer holds the fine indices of every repeat, and then the coarse ones.
static bool geometry_upload_indices(struct geometry *geometry, const struct gpu *gpu,
                                    const struct show *show, size_t *spent)
{
    const struct show_mesh *mesh = geometry->mesh;
    if (mesh->index_count == 0)
        return true;
    bool narrow = gpu->byte_indices && mesh->vertex_count * geometry->repeats <= UINT8_MAX;
    geometry->index_type = narrow ? GL_UNSIGNED_BYTE : GL_UNSIGNED_SHORT;
    size_t size = mesh->indices.size / (narrow ? 2 : 1) * (size_t)geometry->repeats;
    void *buffer = malloc(size);
    if (!buffer)
        return false;

    const uint16_t *indices = show_bytes(show, mesh->indices);
    const uint32_t counts[] = {mesh->index_count, mesh->coarse_count};
    size_t at = 0;
    for (int level = 0; level < 2; indices += counts[level++]) {
        for (uint32_t repeat = 0; repeat < geometry->repeats; repeat++) {
            for (uint32_t i = 0; i < counts[level]; i++) {
                uint32_t index = indices[i] + repeat * mesh->vertex_count;
                if (narrow)
                    ((uint8_t *)buffer)[at++] = (uint8_t)index;
                else
                    ((uint16_t *)buffer)[at++] = (uint16_t)index;
            }
        }
    }
    geometry->indices = buffer_create(GL_ELEMENT_ARRAY_BUFFER, buffer, size, spent);
    free(buffer);
    show_forget(show, mesh->indices);
    return true;
}

static bool geometry_prepare_skin(struct geometry *geometry, const struct gpu *gpu)
{
    if (!geometry_skins_on_cpu(gpu, geometry->mesh))
        return true;
    glGenBuffers(1, &geometry->posed_vertices);
    geometry->posed = calloc(geometry->mesh->vertex_count, sizeof *geometry->posed);
    return geometry->posed != NULL;
}

bool geometry_upload(struct geometry *geometry, const struct gpu *gpu, const struct show *show,
                     const struct show_mesh *mesh, uint32_t repeats, size_t *spent,
                     struct error *error)
{
    geometry->mesh = mesh;
    geometry->repeats = repeats;
    bool uploaded = geometry_upload_vertices(geometry, show, spent) &&
                            geometry_upload_indices(geometry, gpu, show, spent) &&
                            geometry_prepare_skin(geometry, gpu)
                        ? gpu_check("hold a mesh", error)
                        : error_set_errno(error, ENOMEM, "cannot upload a mesh");
    if (!uploaded)
        geometry_finish(geometry);
    return uploaded;
}

void geometry_finish(struct geometry *geometry)
{
    glDeleteBuffers(1, &geometry->vertices);
    glDeleteBuffers(1, &geometry->indices);
    glDeleteBuffers(1, &geometry->posed_vertices);
    free(geometry->morphed);
    free(geometry->posed);
    *geometry = (struct geometry){.users = geometry->users};
}

GLuint geometry_upload_cells(const struct grid *grid, uint32_t repeats, size_t *spent,
                             struct error *error)
{
    size_t count = (size_t)grid_block_copies(grid) * repeats;
    uint16_t(*cells)[4] = calloc(count, sizeof *cells);
    if (!cells) {
        error_set_errno(error, ENOMEM, "cannot upload a grid");
        return 0;
    }
    for (uint32_t i = 0; i < count; i++)
        grid_cell(grid, i / repeats, cells[i]);
    GLuint name = buffer_create(GL_ARRAY_BUFFER, cells, count * sizeof *cells, spent);
    free(cells);
    if (gpu_check("hold a grid", error))
        return name;
    glDeleteBuffers(1, &name);
    return 0;
}

static void geometry_add_deltas(struct geometry *geometry, const struct show *show,
                                enum show_slot slot, struct show_blob blob, float weight)
{
    const struct show_mesh *mesh = geometry->mesh;
    if (blob.size == 0 || mesh->attributes[slot].components == 0)
        return;
    const float *deltas = show_bytes(show, blob);
    float *values = (float *)(geometry->morphed + mesh->attributes[slot].offset);
    for (uint32_t i = 0; i < mesh->vertex_count; i++, values += mesh->stride / sizeof(float))
        for (int axis = 0; axis < 3; axis++)
            values[axis] += weight * *deltas++;
}

// Morphs are blended here because vc4's eight attributes leave no room for them in the shader.
void geometry_morph(struct geometry *geometry, const struct show *show, const float *weights)
{
    const struct show_mesh *mesh = geometry->mesh;
    memcpy(geometry->morphed, show_bytes(show, mesh->vertices), mesh->vertices.size);
    for (uint32_t i = 0; i < mesh->morphs.count; i++) {
        const struct show_morph *morph = &show->morphs[mesh->morphs.first + i];
        if (weights[i] == 0)
            continue;
        geometry_add_deltas(geometry, show, SHOW_POSITION, morph->positions, weights[i]);
        geometry_add_deltas(geometry, show, SHOW_NORMAL, morph->normals, weights[i]);
    }
    // New storage each time, so that a frame still on the GPU is not waited for.
    glBindBuffer(GL_ARRAY_BUFFER, geometry->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)mesh->vertices.size, geometry->morphed,
                 GL_STREAM_DRAW);
}

void geometry_skin(struct geometry *geometry, const struct show *show,
                   const struct skin_palette *palette)
{
    const struct show_mesh *mesh = geometry->mesh;
    skin_pose(mesh, geometry->morphed ? geometry->morphed : show_bytes(show, mesh->vertices),
              palette, geometry->posed);
    glBindBuffer(GL_ARRAY_BUFFER, geometry->posed_vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertex_count * sizeof *geometry->posed),
                 geometry->posed, GL_STREAM_DRAW);
}

static void geometry_bind_posed(const struct geometry *geometry)
{
    const GLsizei stride = sizeof(struct skin_vertex);
    glBindBuffer(GL_ARRAY_BUFFER, geometry->posed_vertices);
    glVertexAttribPointer(SHOW_POSITION, 3, GL_FLOAT, GL_FALSE, stride,
                          buffer_offset(offsetof(struct skin_vertex, position)));
    glVertexAttribPointer(SHOW_NORMAL, 3, GL_FLOAT, GL_FALSE, stride,
                          buffer_offset(offsetof(struct skin_vertex, normal)));
    glVertexAttribPointer(SHOW_TANGENT, 4, GL_FLOAT, GL_FALSE, stride,
                          buffer_offset(offsetof(struct skin_vertex, tangent)));
}

uint32_t geometry_bind(const struct geometry *geometry, bool skinned)
{
    static const GLenum types[SHOW_TYPES] = {
        [SHOW_FLOAT] = GL_FLOAT,
        [SHOW_SNORM8] = GL_BYTE,
        [SHOW_UNORM8] = GL_UNSIGNED_BYTE,
        [SHOW_SNORM16] = GL_SHORT,
        [SHOW_UNORM16] = GL_UNSIGNED_SHORT,
        [SHOW_UINT8] = GL_UNSIGNED_BYTE,
    };
    const struct show_mesh *mesh = geometry->mesh;
    glBindBuffer(GL_ARRAY_BUFFER, geometry->vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry->indices);
    uint32_t slots = 0;
    for (GLuint slot = 0; slot < SHOW_SLOTS; slot++) {
        const struct show_attribute *attribute = &mesh->attributes[slot];
        if (attribute->components == 0)
            continue;
        bool normalised = attribute->type != SHOW_FLOAT && attribute->type != SHOW_UINT8;
        glVertexAttribPointer(slot, (GLint)attribute->components, types[attribute->type],
                              normalised, (GLsizei)mesh->stride, buffer_offset(attribute->offset));
        slots |= 1U << slot;
    }
    if (skinned && geometry->posed)
        geometry_bind_posed(geometry);
    return slots;
}

void geometry_draw(const struct geometry *geometry, const struct gpu *gpu, uint32_t copies,
                   bool coarse, uint32_t limit)
{
    const struct show_mesh *mesh = geometry->mesh;
    uint32_t corners = mesh->index_count ? mesh->index_count : mesh->vertex_count;
    size_t first = 0;
    if (coarse && mesh->coarse_count > 0) {
        corners = mesh->coarse_count;
        first = (size_t)mesh->index_count * geometry->repeats;
    }
    bool instanced = copies > geometry->repeats;
    GLsizei count = (GLsizei)MIN(instanced ? corners : corners * copies, limit);
    GLenum type = geometry->index_type;
    const void *offset = buffer_offset(type == GL_UNSIGNED_BYTE ? first : 2 * first);

    if (instanced && mesh->index_count)
        gpu->draw_elements_instanced(mesh->primitive, count, type, offset, (GLsizei)copies);
    else if (instanced)
        gpu->draw_arrays_instanced(mesh->primitive, 0, count, (GLsizei)copies);
    else if (mesh->index_count)
        glDrawElements(mesh->primitive, count, type, offset);
    else
        glDrawArrays(mesh->primitive, 0, count);
}
