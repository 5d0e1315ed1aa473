#include "load/import/builder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "load/import/polygon.h"

enum {
    SLOTS = SHOW_UV + 1,
    KINDS = 3,
    LINKS_SEARCHED = 12, // the rare twin that lies further back is welded later
    POLYGON_CORNER_LIMIT = 100000,
    POLYGON_WORK_LIMIT = 300000000,
};

static const enum show_primitive kinds[KINDS] = {SHOW_POINTS, SHOW_LINES, SHOW_TRIANGLES};
static const uint32_t widths[SLOTS] = {3, 3, 3, 2};

// An attribute stays empty until a corner has it.
struct group {
    ARRAY(float) attributes[SLOTS];
    ARRAY(uint32_t) indices;
};

// One of the vertices made from a position. Links count from 1.
struct link {
    uint32_t group, vertex, next;
};

struct position {
    float xyz[3];
    uint32_t link;
};

struct builder {
    double origin[3];
    ARRAY(struct position) positions;
    ARRAY(struct link) links;
    ARRAY(struct group) groups; // KINDS for each material
    ARRAY(float[3]) polygon;
    ARRAY(uint32_t) triangles;
    uint64_t index_count;
    int64_t work;
};

struct builder *builder_create(void)
{
    struct builder *builder = memory_allocate(1, sizeof *builder);
    builder->work = POLYGON_WORK_LIMIT;
    return builder;
}

void builder_destroy(struct builder *builder)
{
    if (!builder)
        return;
    for (size_t i = 0; i < builder->groups.count; i++) {
        for (int slot = 0; slot < SLOTS; slot++)
            free(builder->groups.items[i].attributes[slot].items);
        free(builder->groups.items[i].indices.items);
    }
    free(builder->positions.items);
    free(builder->links.items);
    free(builder->groups.items);
    free(builder->polygon.items);
    free(builder->triangles.items);
    free(builder);
}

bool builder_add_position(struct builder *builder, const double position[3], struct error *error)
{
    // A survey in map coordinates is moved near the origin.
    for (int k = 0; k < 3 && builder->positions.count == 0; k++)
        if (fabs(position[k]) > ASSET_FAR_OFFSET && fabs(position[k]) < 1e9)
            builder->origin[k] = position[k];
    struct position *added = array_add(&builder->positions);
    for (int k = 0; k < 3; k++)
        added->xyz[k] = (float)(position[k] - builder->origin[k]);
    return asset_check_size(builder->positions.count, 0, error);
}

uint32_t builder_position_count(const struct builder *builder)
{
    return (uint32_t)builder->positions.count;
}

static const float *or_blank(const float *values, int slot)
{
    static const float zero[3], white[3] = {1, 1, 1};
    return values ? values : slot == SHOW_COLOR ? white : zero;
}

static bool vertex_matches(const struct group *group, size_t vertex, const float **values)
{
    for (int slot = SHOW_NORMAL; slot < SLOTS; slot++) {
        const float *stored = group->attributes[slot].items, *wanted = or_blank(values[slot], slot);
        if (!stored && values[slot])
            return false;
        for (uint32_t k = 0; stored && k < widths[slot]; k++)
            if (stored[vertex * widths[slot] + k] != wanted[k])
                return false;
    }
    return true;
}

static uint32_t add_vertex(struct group *group, const float **values)
{
    size_t vertex = group->attributes[SHOW_POSITION].count / 3;
    for (int slot = 0; slot < SLOTS; slot++) {
        size_t width = widths[slot];
        if (!values[slot] && !group->attributes[slot].items)
            continue;
        while (group->attributes[slot].count <= vertex * width) {
            bool own = group->attributes[slot].count == vertex * width;
            memcpy(array_extend(&group->attributes[slot], width),
                   or_blank(own ? values[slot] : NULL, slot), width * sizeof(float));
        }
    }
    return (uint32_t)vertex;
}

static void add_corner(struct builder *builder, uint32_t number, const struct corner *corner)
{
    struct group *group = &builder->groups.items[number];
    struct position *position = &builder->positions.items[corner->position];
    const float *values[SLOTS] = {position->xyz, corner->normal, corner->color, corner->uv};
    uint32_t vertex = SHOW_NONE;
    for (uint32_t at = position->link, i = 0; at && i < LINKS_SEARCHED && vertex == SHOW_NONE;
         i++) {
        const struct link *link = &builder->links.items[at - 1];
        if (link->group == number && vertex_matches(group, link->vertex, values))
            vertex = link->vertex;
        at = link->next;
    }
    if (vertex == SHOW_NONE) {
        vertex = add_vertex(group, values);
        *array_add(&builder->links) = (struct link){number, vertex, position->link};
        position->link = (uint32_t)builder->links.count;
    }
    *array_add(&group->indices) = vertex;
    builder->index_count++;
}

static bool add_polygon(struct builder *builder, uint32_t group, const struct corner *corners,
                        size_t count, struct error *error)
{
    if (count > POLYGON_CORNER_LIMIT)
        return error_set(error,
                         "a face has more than the limit of %d corners; export it with "
                         "triangles",
                         POLYGON_CORNER_LIMIT);
    builder->polygon.count = builder->triangles.count = 0;
    float(*points)[3] = array_extend(&builder->polygon, count);
    uint32_t *triangles = array_extend(&builder->triangles, 3 * (count - 2));
    for (size_t i = 0; i < count; i++)
        memcpy(points[i], builder->positions.items[corners[i].position].xyz, sizeof points[i]);
    if (!polygon_triangulate(points, (uint32_t)count, triangles, &builder->work))
        return error_set(error, "its concave faces have too many corners (the limit is about "
                                "15000 in one); export it with triangles");
    for (size_t i = 0; i < builder->triangles.count; i++)
        add_corner(builder, group, &corners[triangles[i]]);
    return true;
}

bool builder_add(struct builder *builder, enum show_primitive kind, uint32_t material,
                 const struct corner *corners, size_t count, struct error *error)
{
    uint32_t group = KINDS * material + (kind == SHOW_POINTS ? 0 : kind == SHOW_LINES ? 1 : 2);
    if (group >= builder->groups.count)
        array_extend(&builder->groups, group + 1 - builder->groups.count);

    if (kind == SHOW_POINTS || (kind == SHOW_TRIANGLES && count == 3)) {
        for (size_t i = 0; i < count; i++)
            add_corner(builder, group, &corners[i]);
    } else if (kind == SHOW_LINES) {
        for (size_t i = 1; i < count; i++) {
            add_corner(builder, group, &corners[i - 1]);
            add_corner(builder, group, &corners[i]);
        }
    } else if (count > 3 && !add_polygon(builder, group, corners, count, error)) {
        return false;
    }
    return asset_check_size(builder->links.count, builder->index_count / 3, error);
}

bool builder_is_empty(const struct builder *builder)
{
    return builder->index_count == 0;
}

bool builder_deliver(struct builder *builder, struct asset *asset, struct error *error)
{
    for (uint32_t i = 0; i < builder->groups.count; i++) {
        struct group *group = &builder->groups.items[i];
        if (group->indices.count == 0)
            continue;
        struct mesh mesh = {
            .primitive = kinds[i % KINDS],
            .vertex_count = (uint32_t)(group->attributes[SHOW_POSITION].count / 3),
            .indices = group->indices.items,
            .index_count = (uint32_t)group->indices.count,
        };
        for (int slot = 0; slot < SLOTS; slot++) {
            mesh.attributes[slot] = group->attributes[slot].items;
            mesh.components[slot] = mesh.attributes[slot] ? widths[slot] : 0;
        }
        *group = (struct group){0};
        if (!asset_add_part(asset, &mesh, i / KINDS, error))
            return false;
    }
    return true;
}
