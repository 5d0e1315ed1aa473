#include "load/shape.h"

#include <math.h>

enum {
    SEGMENTS = 64, // round the axis; a multiple of 4, so that a shape reaches -1 and 1
    SPHERE_BANDS = 32,
    TORUS_BANDS = 24,
};

#define TORUS_TUBE 0.3F

struct builder {
    ARRAY(float) positions, normals, uvs;
    ARRAY(uint32_t) indices;
};

static uint32_t add_vertex(struct builder *builder, const float position[3], const float normal[3],
                           float u, float v)
{
    for (int axis = 0; axis < 3; axis++) {
        *array_add(&builder->positions) = position[axis];
        *array_add(&builder->normals) = normal[axis];
    }
    *array_add(&builder->uvs) = u;
    *array_add(&builder->uvs) = v;
    return (uint32_t)(builder->uvs.count / 2 - 1);
}

static void add_triangle(struct builder *builder, uint32_t a, uint32_t b, uint32_t c)
{
    *array_add(&builder->indices) = a;
    *array_add(&builder->indices) = b;
    *array_add(&builder->indices) = c;
}

struct face {
    float normal[3], right[3], up[3];
};

static const struct face cube_faces[] = {
    {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},  {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}, {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
    {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}, {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}},
};

static void add_square(struct builder *builder, const struct face *face, float distance)
{
    static const float corners[4][2] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    uint32_t last = 0;
    for (int i = 0; i < 4; i++) {
        float position[3];
        for (int axis = 0; axis < 3; axis++)
            position[axis] = distance * face->normal[axis] + corners[i][0] * face->right[axis] +
                             corners[i][1] * face->up[axis];
        last = add_vertex(builder, position, face->normal, (1 + corners[i][0]) / 2,
                          (1 - corners[i][1]) / 2);
    }
    add_triangle(builder, last - 3, last - 2, last - 1);
    add_triangle(builder, last - 3, last - 1, last);
}

// Exact at each quarter, so that seams and poles meet exactly.
static float sine(int step, int steps)
{
    step %= steps;
    return 2 * step % steps == 0 ? 0 : (float)sin(2 * M_PI * step / steps);
}

static float cosine(int step, int steps)
{
    return sine(step + steps / 4, steps);
}

// A point of an outline that is turned about the y axis, from the top down.
struct ring {
    float radius, y;
    float outwards, upwards; // the normal
    float v;
};

// A texture wraps round once with its middle at +z, but lies flat on a lid.
static void add_ring(struct builder *builder, struct ring ring, bool lid)
{
    for (int i = 0; i <= SEGMENTS; i++) {
        float x = -sine(i, SEGMENTS);
        float z = -cosine(i, SEGMENTS);
        float u = lid ? (1 + x * ring.radius) / 2 : (float)i / SEGMENTS;
        float v = lid ? (1 + z * ring.radius * ring.upwards) / 2 : ring.v;
        add_vertex(builder, (float[]){x * ring.radius, ring.y, z * ring.radius},
                   (float[]){x * ring.outwards, ring.upwards, z * ring.outwards}, u, v);
    }
}

static void add_surface(struct builder *builder, const struct ring *rings, size_t count, bool lid)
{
    add_ring(builder, rings[0], lid);
    for (size_t i = 1; i < count; i++) {
        uint32_t start = (uint32_t)(builder->uvs.count / 2);
        add_ring(builder, rings[i], lid);
        for (uint32_t below = start; below < start + SEGMENTS; below++) {
            uint32_t above = below - (SEGMENTS + 1);
            if (rings[i].radius > 0)
                add_triangle(builder, above, below, below + 1);
            if (rings[i - 1].radius > 0)
                add_triangle(builder, above, below + 1, above + 1);
        }
    }
}

static void add_sphere(struct builder *builder)
{
    struct ring rings[SPHERE_BANDS + 1];
    for (int i = 0; i <= SPHERE_BANDS; i++) {
        float radius = sine(i, 2 * SPHERE_BANDS);
        float y = cosine(i, 2 * SPHERE_BANDS);
        rings[i] = (struct ring){radius, y, radius, y, (float)i / SPHERE_BANDS};
    }
    add_surface(builder, rings, LENGTH(rings), false);
}

// A cylinder, or with a top of radius 0 a cone.
static void add_column(struct builder *builder, float top)
{
    float slant = hypotf(2, 1 - top);
    const struct ring side[] = {{top, 1, 2 / slant, (1 - top) / slant, 0},
                                {1, -1, 2 / slant, (1 - top) / slant, 1}};
    if (top > 0)
        add_surface(builder, (struct ring[]){{0, 1, 0, 1, 0}, {top, 1, 0, 1, 0}}, 2, true);
    add_surface(builder, side, LENGTH(side), false);
    add_surface(builder, (struct ring[]){{1, -1, 0, -1, 0}, {0, -1, 0, -1, 0}}, 2, true);
}

static void stand_up(float *vectors, size_t count)
{
    for (float *at = vectors; at < vectors + count; at += 3) {
        float y = at[1];
        at[1] = -at[2];
        at[2] = y;
    }
}

static void add_torus(struct builder *builder)
{
    struct ring rings[TORUS_BANDS + 1];
    for (int i = 0; i <= TORUS_BANDS; i++) {
        float outwards = sine(i, TORUS_BANDS);
        float upwards = cosine(i, TORUS_BANDS);
        rings[i] = (struct ring){1 - TORUS_TUBE * (1 - outwards), TORUS_TUBE * upwards, outwards,
                                 upwards, (float)i / TORUS_BANDS};
    }
    add_surface(builder, rings, LENGTH(rings), false);
    stand_up(builder->positions.items, builder->positions.count);
    stand_up(builder->normals.items, builder->normals.count);
}

void shape_make(struct mesh *mesh, enum config_shape shape)
{
    struct builder builder = {0};
    switch (shape) {
    case CONFIG_CUBE:
        for (size_t i = 0; i < LENGTH(cube_faces); i++)
            add_square(&builder, &cube_faces[i], 1);
        break;
    case CONFIG_PLANE:
        add_square(&builder, &cube_faces[0], 0);
        break;
    case CONFIG_SPHERE:
        add_sphere(&builder);
        break;
    case CONFIG_CYLINDER:
    case CONFIG_CONE:
        add_column(&builder, shape == CONFIG_CONE ? 0 : 1);
        break;
    case CONFIG_TORUS:
        add_torus(&builder);
        break;
    }
    *mesh = (struct mesh){
        .primitive = SHOW_TRIANGLES,
        .vertex_count = (uint32_t)(builder.uvs.count / 2),
        .attributes = {[SHOW_POSITION] = builder.positions.items,
                       [SHOW_NORMAL] = builder.normals.items,
                       [SHOW_UV] = builder.uvs.items},
        .components = {[SHOW_POSITION] = 3, [SHOW_NORMAL] = 3, [SHOW_UV] = 2},
        .indices = builder.indices.items,
        .index_count = (uint32_t)builder.indices.count,
    };
}
