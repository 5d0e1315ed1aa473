#include "load/model/shading.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "load/mesh_edges.h"

// The cosine of 40 degrees: a chamfer stays sharp, and a cylinder of ten sides is round.
#define CREASE_COSINE 0.766F

enum {
    TWINS_SEARCHED = 12
};

static double make_unit(const double vector[3], float result[3])
{
    double length = sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
    for (int k = 0; k < 3; k++)
        result[k] = length > 0 ? (float)(vector[k] / length) : 0;
    return length;
}

bool shading_normalize(float vector[3])
{
    return make_unit((double[]){vector[0], vector[1], vector[2]}, vector) > 0;
}

void shading_face_normal(const float *positions, const uint32_t corners[3], double normal[3])
{
    double sides[2][3];
    for (size_t k = 0; k < 6; k++)
        sides[k / 3][k % 3] = (double)positions[3 * (size_t)corners[1 + k / 3] + k % 3] -
                              positions[3 * (size_t)corners[0] + k % 3];
    for (int k = 0; k < 3; k++)
        normal[k] = sides[0][(k + 1) % 3] * sides[1][(k + 2) % 3] -
                    sides[0][(k + 2) % 3] * sides[1][(k + 1) % 3];
}

static float *vertex_value(const struct mesh *mesh, enum show_slot slot, uint32_t corner)
{
    return mesh->attributes[slot] + (size_t)mesh->indices[corner] * mesh->components[slot];
}

static float corner_angle(const struct mesh *mesh, uint32_t corner)
{
    vec3 sides[2];
    for (uint32_t k = 0, other = corner; k < 2; k++) {
        other = edge_next(other);
        glm_vec3_sub(vertex_value(mesh, SHOW_POSITION, other),
                     vertex_value(mesh, SHOW_POSITION, corner), sides[k]);
        shading_normalize(sides[k]);
    }
    return acosf(glm_clamp(glm_vec3_dot(sides[0], sides[1]), -1, 1));
}

// Takes over a value for each corner, and makes it an attribute.
static void set_from_corners(struct mesh *mesh, enum show_slot slot, size_t width, float *values)
{
    // The vertices made from each old one form a list. They count from 1 there.
    uint32_t *heads = memory_allocate(mesh->vertex_count, sizeof *heads);
    uint32_t *next = memory_allocate(mesh->index_count, sizeof *next);
    uint32_t *order = memory_allocate(mesh->index_count, sizeof *order), count = 0;
    size_t size = width * sizeof *values;
    for (size_t i = 0; i < mesh->index_count; i++) {
        uint32_t old = mesh->indices[i], twin = heads[old];
        for (int tried = 1;
             twin && memcmp(values + (twin - 1) * width, values + i * width, size) != 0;)
            twin = tried++ < TWINS_SEARCHED ? next[twin - 1] : 0;
        if (!twin) {
            memmove(values + count * width, values + i * width, size);
            order[count] = old;
            next[count] = heads[old];
            twin = heads[old] = ++count;
        }
        mesh->indices[i] = twin - 1;
    }
    free(heads);
    free(next);
    free(mesh->attributes[slot]);
    mesh->attributes[slot] = NULL;
    mesh_keep(mesh, order, count);
    free(order);
    mesh->attributes[slot] = memory_resize(values, count, size);
    mesh->components[slot] = (uint32_t)width;
}

// Corners that are to share a normal form a tree. `flipped` says that a corner's triangle is wound
// against its parent's.
struct fan {
    uint32_t parent : 31, flipped : 1;
};

static struct fan find_root(struct fan *fans, uint32_t corner)
{
    struct fan root = {.parent = corner & INT32_MAX};
    while (fans[root.parent].parent != root.parent) {
        struct fan *step = &fans[root.parent], above = fans[step->parent];
        *step = (struct fan){above.parent, step->flipped != above.flipped};
        root = (struct fan){step->parent, root.flipped != step->flipped};
    }
    return root;
}

static void join(struct fan *fans, uint32_t a, uint32_t b, bool flipped)
{
    struct fan first = find_root(fans, a), second = find_root(fans, b);
    if (first.parent != second.parent)
        fans[first.parent] =
            (struct fan){second.parent, (first.flipped != second.flipped) != flipped};
}

// `faces` has each triangle's normal, with its area in the fourth place.
static struct fan *find_fans(const struct mesh *mesh, vec4 *faces)
{
    uint32_t *places = mesh_weld_corners(mesh), *twins = edges_match(places, mesh->index_count);
    struct fan *fans = memory_allocate(mesh->index_count, sizeof *fans);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        fans[i].parent = i & INT32_MAX;
    for (uint32_t edge = 0; edge < mesh->index_count; edge++) {
        uint32_t twin = twins[edge];
        bool flipped = places[edge] == places[twin];
        float cosine = glm_vec3_dot(faces[edge / 3], faces[twin / 3]);
        if (twin == edge || (flipped ? -cosine : cosine) < CREASE_COSINE)
            continue;
        join(fans, edge, flipped ? twin : edge_next(twin), flipped);
        join(fans, edge_next(edge), flipped ? edge_next(twin) : twin, flipped);
    }
    free(places);
    free(twins);
    return fans;
}

// Weighing by area keeps a large flat face flat up to its rounded edge, and weighing by angle makes
// it not matter how a face was cut into triangles.
static void smooth_corners(const struct mesh *mesh, vec4 *faces, vec3 *normals)
{
    struct fan *fans = find_fans(mesh, faces);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        struct fan root = fans[i] = find_root(fans, i);
        float weight = faces[i / 3][3] * corner_angle(mesh, i);
        glm_vec3_muladds(faces[i / 3], root.flipped ? -weight : weight, normals[root.parent]);
    }
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (fans[i].parent == i && !shading_normalize(normals[i]))
            glm_vec3_copy(faces[i / 3], normals[i]);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        glm_vec3_scale(normals[fans[i].parent], fans[i].flipped ? -1 : 1, normals[i]);
    free(fans);
}

static vec4 *find_faces(const struct mesh *mesh, const float *positions)
{
    vec4 *faces = memory_allocate(mesh->index_count / 3, sizeof *faces);
    for (size_t i = 0; i < mesh->index_count / 3; i++) {
        double normal[3];
        shading_face_normal(positions, mesh->indices + 3 * i, normal);
        faces[i][3] = (float)make_unit(normal, faces[i]);
    }
    return faces;
}

// The mesh has a vertex for each corner.
static void make_flat_morph(const struct mesh *mesh, struct mesh_morph *morph)
{
    size_t count = 3 * (size_t)mesh->vertex_count;
    free(morph->normals);
    float *values = morph->normals = memory_copy(morph->positions, count, sizeof(float));
    for (size_t i = 0; i < count; i++)
        values[i] += mesh->attributes[SHOW_POSITION][i];
    vec4 *faces = find_faces(mesh, values);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        glm_vec3_sub(faces[i / 3], vertex_value(mesh, SHOW_NORMAL, i),
                     values + 3 * (size_t)mesh->indices[i]);
    free(faces);
}

static void fill_normals(struct mesh *mesh, bool flat)
{
    bool morphs = flat && mesh->morph_count > 0 && !mesh->attributes[SHOW_NORMAL];
    if (morphs) {
        mesh_make_arrays(mesh);
        mesh_make_indexed(mesh);
    }
    vec4 *faces = find_faces(mesh, mesh->attributes[SHOW_POSITION]);
    vec3 *normals = memory_allocate(mesh->index_count, sizeof *normals);
    if (!flat)
        smooth_corners(mesh, faces, normals);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        float *given = mesh->attributes[SHOW_NORMAL] ? vertex_value(mesh, SHOW_NORMAL, i) : NULL;
        if (given && glm_vec3_norm2(given) > 0)
            glm_vec3_copy(given, normals[i]);
        else if (flat)
            glm_vec3_copy(faces[i / 3], normals[i]);
        if (glm_vec3_norm2(normals[i]) == 0)
            normals[i][1] = 1;
    }
    free(faces);
    set_from_corners(mesh, SHOW_NORMAL, 3, *normals);
    for (uint32_t i = 0; morphs && i < mesh->morph_count; i++)
        if (mesh->morphs[i].positions)
            make_flat_morph(mesh, &mesh->morphs[i]);
}

void shading_make_normals(struct mesh *mesh, bool flat)
{
    vec3 *normals = (vec3 *)mesh->attributes[SHOW_NORMAL];
    uint32_t known = 0;
    for (uint32_t i = 0; normals && i < mesh->vertex_count; i++)
        known += shading_normalize(normals[i]);
    if (known == mesh->vertex_count)
        return;
    if (mesh->primitive == SHOW_TRIANGLES) {
        fill_normals(mesh, flat);
    } else if (known == 0) {
        mesh_drop(mesh, SHOW_NORMAL);
    } else {
        for (uint32_t i = 0; i < mesh->vertex_count; i++)
            normals[i][1] = glm_vec3_norm2(normals[i]) > 0 ? normals[i][1] : 1;
    }
}

// The way that u grows across a triangle. Returns 1 if the picture lies on it mirrored.
static int face_tangent(const struct mesh *mesh, const struct show_map *map, uint32_t first,
                        vec3 tangent)
{
    size_t set = mesh->components[SHOW_UV] == 4 ? 2 * (size_t)map->uv_set : 0;
    const float *origin = vertex_value(mesh, SHOW_UV, first) + set;
    double steps[2][2];
    vec3 sides[2];
    for (uint32_t k = 0; k < 2; k++) {
        const float *uv = vertex_value(mesh, SHOW_UV, first + 1 + k) + set;
        for (int row = 0; row < 2; row++)
            steps[k][row] = (double)map->transform[row][0] * (uv[0] - origin[0]) +
                            (double)map->transform[row][1] * (uv[1] - origin[1]);
        glm_vec3_sub(vertex_value(mesh, SHOW_POSITION, first + 1 + k),
                     vertex_value(mesh, SHOW_POSITION, first), sides[k]);
    }
    double area = steps[0][0] * steps[1][1] - steps[1][0] * steps[0][1], along[3];
    for (int k = 0; k < 3; k++)
        along[k] = (sides[0][k] * steps[1][1] - sides[1][k] * steps[0][1]) * (area < 0 ? -1 : 1);
    make_unit(along, tangent);
    return area > 0; // since v runs down the picture
}

// Turns a tangent into the plane of the normal.
static bool square_tangent(float *normal, float *tangent)
{
    glm_vec3_muladds(normal, -glm_vec3_dot(normal, tangent), tangent);
    return glm_vec3_norm2(tangent) > 1e-12F && shading_normalize(tangent);
}

static void settle_tangent(float *normal, float *tangent, bool mirrored)
{
    shading_normalize(tangent);
    if (!square_tangent(normal, tangent)) {
        glm_vec3_copy(fabsf(normal[0]) < 0.9F ? (vec3){1, 0, 0} : (vec3){0, 0, -1}, tangent);
        square_tangent(normal, tangent);
    }
    tangent[3] = mirrored ? -1 : 1;
}

// As MikkTSpace does: weighted by angle, and apart for the two sides of a mirror line.
void shading_make_tangents(struct mesh *mesh, const struct show_map *map)
{
    if (mesh->primitive != SHOW_TRIANGLES || !mesh->attributes[SHOW_NORMAL] ||
        !mesh->attributes[SHOW_UV]) {
        mesh_drop(mesh, SHOW_TANGENT);
        return;
    }
    if (mesh->attributes[SHOW_TANGENT]) {
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            float *tangent = mesh->attributes[SHOW_TANGENT] + 4 * i;
            settle_tangent(mesh->attributes[SHOW_NORMAL] + 3 * i, tangent, tangent[3] < 0);
        }
        return;
    }
    vec3(*sums)[2] = memory_allocate(mesh->vertex_count, sizeof *sums);
    vec4 *tangents = memory_allocate(mesh->index_count, sizeof *tangents);
    for (uint32_t first = 0; first < mesh->index_count; first += 3) {
        vec3 face;
        int mirrored = face_tangent(mesh, map, first, face);
        for (uint32_t i = first; i < first + 3; i++) {
            glm_vec4(face, (float)mirrored, tangents[i]);
            if (square_tangent(vertex_value(mesh, SHOW_NORMAL, i), tangents[i]))
                glm_vec3_muladds(tangents[i], corner_angle(mesh, i),
                                 sums[mesh->indices[i]][mirrored]);
        }
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        bool mirrored = tangents[i][3] > 0;
        glm_vec3_copy(sums[mesh->indices[i]][mirrored], tangents[i]);
        settle_tangent(vertex_value(mesh, SHOW_NORMAL, i), tangents[i], mirrored);
    }
    free(sums);
    set_from_corners(mesh, SHOW_TANGENT, 4, *tangents);
}
