// Proves that back faces cannot be seen from outside.
//
// Being closed is not enough: a surface that passes through itself can have a part inside out. But
// if every triangle of a closed, consistently wound piece faces away from one point, the winding
// number only falls along rays from that point and ends at 0, so it is nowhere negative. A ray from
// outside starts at 0, so the first thing that it meets is a front face. If such a piece also wraps
// the point just once and bends outwards at every edge, it is convex.
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "load/mesh_edges.h"

// Rounding bends flat edges a little. These bound the inward bend of one edge and of all, in
// radians.
#define EDGE_SLACK 1e-4
#define TOTAL_SLACK 1e-2

enum turn {
    TURN_UNKNOWN,
    TURN_KEEP,
    TURN_FLIP,
};

struct proof {
    const struct mesh *mesh;
    uint32_t triangle_count;
    uint32_t *corners; // welded, without triangles that have collapsed
    uint32_t *twins;   // the other edge between the same two vertices
    uint8_t *turns;    // an enum turn for each triangle
    uint32_t *piece;   // the triangles of the connected piece in hand
    uint32_t piece_count;
    double center[3];
};

struct vector {
    double x, y, z;
};

static struct vector subtract(struct vector a, struct vector b)
{
    return (struct vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static struct vector cross(struct vector a, struct vector b)
{
    return (struct vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double dot(struct vector a, struct vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double length(struct vector a)
{
    return sqrt(dot(a, a));
}

// Measured from the centre of the piece.
static struct vector corner_position(const struct proof *proof, uint32_t corner)
{
    const float *at = proof->mesh->attributes[SHOW_POSITION] + (size_t)proof->corners[corner] * 3;
    return (struct vector){at[0] - proof->center[0], at[1] - proof->center[1],
                           at[2] - proof->center[2]};
}

// Twice the triangle's area in length, as it is wound after its turn.
static struct vector triangle_normal(const struct proof *proof, uint32_t triangle)
{
    struct vector a = corner_position(proof, 3 * triangle);
    struct vector b = subtract(corner_position(proof, 3 * triangle + 1), a);
    struct vector c = subtract(corner_position(proof, 3 * triangle + 2), a);
    return proof->turns[triangle] == TURN_FLIP ? cross(c, b) : cross(b, c);
}

// Drops triangles with two corners in one place, which draw nothing, and marks them in `dropped`.
static void drop_collapsed(struct proof *proof, bool *dropped)
{
    uint32_t *corners = proof->corners;
    for (uint32_t i = 0; i < proof->mesh->index_count; i += 3) {
        dropped[i / 3] = corners[i] == corners[i + 1] || corners[i] == corners[i + 2] ||
                         corners[i + 1] == corners[i + 2];
        for (uint32_t j = 0; j < 3; j++)
            corners[3 * proof->triangle_count + j] = corners[i + j];
        proof->triangle_count += !dropped[i / 3];
    }
}

// Whether every edge belongs to exactly two triangles.
static bool pair_edges(struct proof *proof)
{
    uint32_t count = 3 * proof->triangle_count;
    uint32_t *twins = proof->twins = edges_match(proof->corners, count);
    uint32_t pairs = 0;
    for (uint32_t edge = 0; edge < count; edge++) {
        uint32_t first = twins[edge];
        if (first == edge)
            continue;
        if (twins[first] != first)
            return false;
        twins[first] = edge;
        pairs++;
    }
    return 2 * pairs == count;
}

static uint8_t turn_opposite(uint8_t turn)
{
    return turn == TURN_KEEP ? TURN_FLIP : TURN_KEEP;
}

// Collects the piece that `seed` is in, and turns its triangles to agree with their neighbours.
static bool wind_piece(struct proof *proof, uint32_t seed)
{
    proof->turns[seed] = TURN_KEEP;
    proof->piece[0] = seed;
    proof->piece_count = 1;
    for (uint32_t i = 0; i < proof->piece_count; i++) {
        uint32_t triangle = proof->piece[i];
        for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
            uint32_t twin = proof->twins[edge];
            uint8_t wanted = proof->turns[triangle];
            if (proof->corners[edge] == proof->corners[twin])
                wanted = turn_opposite(wanted);
            if (proof->turns[twin / 3] == TURN_UNKNOWN) {
                proof->turns[twin / 3] = wanted;
                proof->piece[proof->piece_count++] = twin / 3;
            } else if (proof->turns[twin / 3] != wanted) {
                return false;
            }
        }
    }
    return true;
}

// Whether all of the piece faces away from its centre, once it is the right way out.
static bool face_outwards(struct proof *proof)
{
    double sum[3] = {0};
    for (uint32_t i = 0; i < 3 * proof->piece_count; i++) {
        size_t vertex = proof->corners[3 * proof->piece[i / 3] + i % 3];
        for (size_t axis = 0; axis < 3; axis++)
            sum[axis] += proof->mesh->attributes[SHOW_POSITION][3 * vertex + axis];
    }
    for (int axis = 0; axis < 3; axis++)
        proof->center[axis] = sum[axis] / (3.0 * proof->piece_count);

    bool outwards = false;
    bool inwards = false;
    for (uint32_t i = 0; i < proof->piece_count; i++) {
        struct vector normal = triangle_normal(proof, proof->piece[i]);
        struct vector corner = corner_position(proof, 3 * proof->piece[i]);
        double height = dot(normal, corner);
        if (!(height * height >= 1e-10 * dot(normal, normal) * dot(corner, corner)))
            return false;
        outwards |= height > 0;
        inwards |= height < 0;
        if (outwards && inwards)
            return false;
    }
    for (uint32_t i = 0; i < proof->piece_count && inwards; i++)
        proof->turns[proof->piece[i]] = turn_opposite(proof->turns[proof->piece[i]]);
    return outwards || inwards;
}

static bool is_convex(const struct proof *proof)
{
    double dents = 0;
    double solid_angle = 0;
    for (uint32_t triangle = 0; triangle < proof->triangle_count; triangle++) {
        struct vector normal = triangle_normal(proof, triangle);
        struct vector corners[3];
        for (uint32_t i = 0; i < 3; i++) {
            corners[i] = corner_position(proof, 3 * triangle + i);
            uint32_t twin = proof->twins[3 * triangle + i];
            struct vector beyond = corner_position(proof, edge_next(edge_next(twin)));
            if (dot(normal, subtract(beyond, corners[i])) < 0)
                continue;
            struct vector other = triangle_normal(proof, twin / 3);
            double dent = atan2(length(cross(normal, other)), dot(normal, other));
            dents += dent / 2;
            if (dent > EDGE_SLACK || dents > TOTAL_SLACK || length(normal) == 0)
                return false;
        }
        double a = length(corners[0]);
        double b = length(corners[1]);
        double c = length(corners[2]);
        solid_angle +=
            2 * atan2(dot(normal, corners[0]), a * b * c + c * dot(corners[0], corners[1]) +
                                                   a * dot(corners[1], corners[2]) +
                                                   b * dot(corners[2], corners[0]));
    }
    return solid_angle < 6 * M_PI; // it is 4 pi for each time round
}

// Lighting turns a normal round on a back face, so flipping a triangle changes how it is lit. That
// is harmless only where its normals already point the way that it will face.
static bool normals_allow_flip(const struct proof *proof, uint32_t triangle,
                               const uint32_t *indices)
{
    const float *normals = proof->mesh->attributes[SHOW_NORMAL];
    for (int i = 0; normals && i < 3; i++) {
        const float *at = normals + (size_t)indices[i] * 3;
        if (dot(triangle_normal(proof, triangle), (struct vector){at[0], at[1], at[2]}) < 0)
            return false;
    }
    return true;
}

static bool apply_turns(const struct proof *proof, const bool *dropped, uint32_t *indices)
{
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0, triangle = 0; i < proof->mesh->index_count; i += 3) {
            if (dropped[i / 3] || proof->turns[triangle++] != TURN_FLIP)
                continue;
            if (pass == 0 && !normals_allow_flip(proof, triangle - 1, indices + i))
                return false;
            uint32_t second = indices[i + 1];
            indices[i + 1] = indices[i + 1 + (uint32_t)pass];
            indices[i + 1 + (uint32_t)pass] = second;
        }
    return true;
}

static enum show_sides prove_pieces(struct proof *proof)
{
    proof->turns = memory_allocate(proof->triangle_count, sizeof *proof->turns);
    proof->piece = memory_allocate(proof->triangle_count, sizeof *proof->piece);
    for (uint32_t seed = 0; seed < proof->triangle_count; seed++)
        if (proof->turns[seed] == TURN_UNKNOWN &&
            !(wind_piece(proof, seed) && face_outwards(proof)))
            return SHOW_SIDES_BOTH;
    return proof->piece_count == proof->triangle_count && is_convex(proof) ? SHOW_SIDES_CONVEX
                                                                           : SHOW_SIDES_CLOSED;
}

enum show_sides mesh_prove_sides(struct mesh *mesh)
{
    if (mesh->primitive != SHOW_TRIANGLES || mesh->morph_count || mesh->attributes[SHOW_JOINTS])
        return SHOW_SIDES_BOTH;
    bool arrays = !mesh->indices;
    mesh_make_list(mesh);

    struct proof proof = {.mesh = mesh, .corners = mesh_weld_corners(mesh)};
    bool *dropped = memory_allocate(mesh->index_count / 3, sizeof *dropped);
    drop_collapsed(&proof, dropped);
    enum show_sides sides = SHOW_SIDES_BOTH;
    if (proof.triangle_count > 0 && pair_edges(&proof))
        sides = prove_pieces(&proof);
    if (sides != SHOW_SIDES_BOTH && !apply_turns(&proof, dropped, mesh->indices))
        sides = SHOW_SIDES_BOTH;
    free(dropped);
    free(proof.corners);
    free(proof.twins);
    free(proof.turns);
    free(proof.piece);

    if (arrays && sides != SHOW_SIDES_BOTH)
        mesh_make_arrays(mesh);
    else if (arrays)
        mesh_set_indices(mesh, NULL, 0);
    return sides;
}
