#include "load/model/tune.h"

#include <cglm/cglm.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "load/mesh_edges.h"
#include "load/model/shading.h"

// From black to white counts as a step of this many pixels in the surface.
#define COLOR_HEIGHT 12.0F

enum {
    CROWDED_CORNERS = 1000,
    CACHED_VERTICES = 16,
};

// Takes over `remap`, which has each vertex's new number or SHOW_NONE.
static void apply_remap(struct mesh *mesh, uint32_t *remap, size_t count)
{
    uint32_t *order = memory_allocate(count, sizeof *order);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        if (remap[i] != SHOW_NONE)
            order[remap[i]] = i;
    for (uint32_t i = 0; i < mesh->index_count; i++)
        mesh->indices[i] = remap[mesh->indices[i]];
    free(remap);
    mesh_keep(mesh, order, (uint32_t)count);
    free(order);
}

void tune_order_vertices(struct mesh *mesh)
{
    uint32_t *remap = memory_resize(NULL, mesh->vertex_count, sizeof *remap), count = 0;
    memset(remap, 0xff, mesh->vertex_count * sizeof *remap);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (remap[mesh->indices[i]] == SHOW_NONE)
            remap[mesh->indices[i]] = count++;
    apply_remap(mesh, remap, count);
}

void tune_weld(struct mesh *mesh)
{
    // Vertices that are alike at rest may still morph apart.
    if (mesh->primitive != SHOW_TRIANGLES || mesh->morph_count > 0) {
        tune_order_vertices(mesh);
        return;
    }
    struct meshopt_Stream streams[SHOW_SLOTS];
    size_t stream_count = 0;
    for (int slot = 0; slot < SHOW_SLOTS; slot++) {
        size_t size = mesh->components[slot] * sizeof(float);
        if (mesh->attributes[slot])
            streams[stream_count++] = (struct meshopt_Stream){mesh->attributes[slot], size, size};
    }
    uint32_t *remap = memory_allocate(mesh->vertex_count, sizeof *remap);
    size_t count = meshopt_generateVertexRemapMulti(remap, mesh->indices, mesh->index_count,
                                                    mesh->vertex_count, streams, stream_count);
    apply_remap(mesh, remap, count);
}

void tune_order_by_place(struct mesh *mesh)
{
    meshopt_spatialSortTriangles(mesh->indices, mesh->indices, mesh->index_count,
                                 mesh->attributes[SHOW_POSITION], mesh->vertex_count, sizeof(vec3));
}

// The better way takes time by the square of the triangles that share a vertex, as do those round
// the tip of a fine cone, or round the spot where a scanner puts all that it did not see.
void tune_order_for_cache(uint32_t *indices, size_t count, uint32_t vertex_count)
{
    uint32_t *uses = memory_allocate(vertex_count, sizeof *uses);
    bool crowded = false;
    for (size_t i = 0; i < count && !crowded; i++)
        crowded = ++uses[indices[i]] > CROWDED_CORNERS;
    free(uses);
    if (crowded)
        meshopt_optimizeVertexCacheFifo(indices, indices, count, vertex_count, CACHED_VERTICES);
    else
        meshopt_optimizeVertexCache(indices, indices, count, vertex_count);
}

// The simplifier sees only shape, so it would wipe a painting off a flat wall. It is given a
// surface on which brightness stands out in relief instead.
static float *emboss_colors(const struct mesh *mesh, float height)
{
    vec3 *positions = (vec3 *)mesh->attributes[SHOW_POSITION];
    vec3 *raised = memory_allocate(mesh->vertex_count, sizeof *raised);
    vec3 *normals = memory_allocate(mesh->vertex_count, sizeof *normals);
    uint32_t *places = mesh_weld_corners(mesh);
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        double face[3];
        shading_face_normal(*positions, places + i, face);
        for (uint32_t k = 0; k < 9; k++)
            normals[places[i + k / 3]][k % 3] += (float)face[k % 3];
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        float *color = mesh->attributes[SHOW_COLOR] + (size_t)i * mesh->components[SHOW_COLOR];
        float brightness = glm_clamp(glm_vec3_dot(color, (vec3){0.3F, 0.59F, 0.11F}), 0, 1);
        shading_normalize(normals[i]);
        glm_vec3_copy(positions[i], raised[i]);
        glm_vec3_muladds(normals[i], height * brightness, raised[i]);
    }
    for (uint32_t i = 0; i < mesh->index_count; i++)
        glm_vec3_copy(raised[places[i]], raised[mesh->indices[i]]);
    free(places);
    free(normals);
    return *raised;
}

// Borders stay as they are, since another part of the model may meet them.
static size_t simplify_triangles(const struct mesh *mesh, struct tune_goal goal, uint32_t *result)
{
    bool colored = mesh->attributes[SHOW_COLOR] && !goal.roughly;
    float *raised = colored ? emboss_colors(mesh, COLOR_HEIGHT * goal.pixel) : NULL;
    const float *positions = raised ? raised : mesh->attributes[SHOW_POSITION];
    size_t wanted = 3 * (size_t)(goal.share * mesh->index_count / 3), count;
    float size = meshopt_simplifyScale(positions, mesh->vertex_count, sizeof(vec3));
    float error = goal.error < size ? goal.error / size : 1;
    // The rough way takes no notice of seams, so it would scramble a texture.
    if (goal.roughly && !mesh->attributes[SHOW_UV])
        count = meshopt_simplifySloppy(result, mesh->indices, mesh->index_count, positions,
                                       mesh->vertex_count, sizeof(vec3), wanted, error, NULL);
    else
        count = meshopt_simplify(result, mesh->indices, mesh->index_count, positions,
                                 mesh->vertex_count, sizeof(vec3), wanted, error,
                                 goal.roughly ? 0 : meshopt_SimplifyLockBorder, NULL);
    free(raised);
    return count;
}

// Takes points at even steps along a curve that fills space, which thins them evenly everywhere.
static size_t thin_points(const struct mesh *mesh, double share, uint32_t *result)
{
    uint32_t *ranks = memory_allocate(mesh->vertex_count, sizeof *ranks);
    meshopt_spatialSortRemap(ranks, mesh->attributes[SHOW_POSITION], mesh->vertex_count,
                             sizeof(vec3));
    size_t count = 0;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        double rank = ranks[mesh->indices[i]];
        if (floor((rank + 1) * share) > floor(rank * share))
            result[count++] = mesh->indices[i];
    }
    free(ranks);
    return count;
}

bool tune_simplify(struct mesh *mesh, struct tune_goal goal)
{
    if (mesh->primitive == SHOW_LINES || goal.share >= 1)
        return false;
    uint32_t *indices = memory_resize(NULL, mesh->index_count, sizeof *indices);
    size_t count = mesh->primitive == SHOW_POINTS ? thin_points(mesh, goal.share, indices)
                                                  : simplify_triangles(mesh, goal, indices);
    if (count == 0 || count == mesh->index_count) {
        free(indices);
        return false;
    }
    mesh_set_indices(mesh, memory_resize(indices, count, sizeof *indices), count);
    tune_order_vertices(mesh);
    return true;
}

void tune_add_coarse(struct mesh *mesh, struct tune_goal goal)
{
    mesh->indices = memory_resize(mesh->indices, mesh->index_count, 2 * sizeof(uint32_t));
    uint32_t *coarse = mesh->indices + mesh->index_count;
    size_t count = simplify_triangles(mesh, goal, coarse);
    if (count > mesh->index_count / 2)
        return;
    tune_order_for_cache(coarse, count, mesh->vertex_count);
    mesh->coarse_count = (uint32_t)count;
}
