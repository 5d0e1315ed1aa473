#include "render/material.h"

#include <string.h>

#include "play/traits.h"

static bool map_shares_uv(const struct show_map *a, const struct show_map *b)
{
    bool same = a->uv_set == b->uv_set;
    for (int row = 0; row < 2; row++)
        same &= glm_vec3_eqv((float *)a->transform[row], (float *)b->transform[row]);
    return same;
}

// `roles` is a mask of the maps that the program could use.
static uint32_t map_features(const struct show_material *material, uint32_t roles)
{
    const struct show_map *maps = material->maps;
    const struct show_map *first = NULL;
    uint32_t features = 0;
    for (int role = 0; role < SHOW_MAPS; role++) {
        if (!(roles >> role & 1) || maps[role].texture == SHOW_NONE)
            continue;
        features |= (uint32_t)FEATURE_COLOR_MAP << role;
        first = first ? first : &maps[role];
        if (!map_shares_uv(first, &maps[role]))
            features |= FEATURE_SEPARATE_UVS;
    }
    // Occlusion often rides in the red of the metal and roughness map, which saves a fetch.
    if (features & FEATURE_OCCLUSION_MAP &&
        maps[SHOW_MAP_OCCLUSION].texture == maps[SHOW_MAP_METAL_ROUGH].texture &&
        map_shares_uv(&maps[SHOW_MAP_OCCLUSION], &maps[SHOW_MAP_METAL_ROUGH]))
        features ^= FEATURE_OCCLUSION_MAP | FEATURE_PACKED_OCCLUSION;
    return features;
}

static uint32_t light_features(const struct show_material *material, const struct show_mesh *mesh)
{
    uint32_t roles = mesh->attributes[SHOW_TANGENT].components ? ~0U : ~(1U << SHOW_MAP_NORMAL);
    uint32_t features = FEATURE_LIT | FEATURE_LINEAR | map_features(material, roles) |
                        (material->flags & SHOW_MATERIAL_RELIEF ? FEATURE_RELIEF : 0) |
                        (material->transmission > 0 ? FEATURE_GLASS : 0) |
                        (material->clearcoat > 0 ? FEATURE_CLEARCOAT : 0) |
                        (glm_vec3_max((float *)material->sheen) > 0 ? FEATURE_SHEEN : 0);
    bool matte = material->roughness >= 0.95F &&
                 !(features & (FEATURE_METAL_ROUGH_MAP | FEATURE_CLEARCOAT | FEATURE_SHEEN));
    return features | (matte ? FEATURE_MATTE : 0);
}

// Vertex colours that reach the screen as they are leave a pixel nothing to work out.
static uint32_t unlit_features(const struct show_material *material, uint32_t features)
{
    features |= map_features(material, 1U << SHOW_MAP_COLOR);
    bool as_they_are = features == FEATURE_VERTEX_COLOR && glm_vec3_eq((float *)material->color, 1);
    return features | (as_they_are ? FEATURE_PER_VERTEX : 0);
}

// On small triangles that looks the same, unless a map or a sharp highlight can change within one.
static bool lights_at_vertices(const struct show_material *material, uint32_t features)
{
    const uint32_t plain = FEATURE_LIT | FEATURE_LINEAR | FEATURE_VERTEX_COLOR | FEATURE_TWO_SIDED |
                           FEATURE_RELIEF | FEATURE_MATTE;
    return material->flags & SHOW_MATERIAL_FINE && !(features & ~plain) &&
           material->roughness >= 0.5F + 0.3F * material->metallic;
}

// The built-in half of a custom program: with a user's vertex shader, it reads only the varyings
// that the user's source names.
static uint32_t custom_features(const struct show *show, const struct show_material *material)
{
    const char *source = show_text(show, material->vertex_shader.source);
    if (!*source)
        return FEATURE_CUSTOM | FEATURE_VERTEX_COLOR | FEATURE_COLOR_MAP;
    return FEATURE_CUSTOM | (strstr(source, "v_color") ? FEATURE_VERTEX_COLOR : 0) |
           (strstr(source, "v_uv") ? map_features(material, 1U << SHOW_MAP_COLOR) : 0);
}

uint32_t material_features(const struct show *show, const struct show_draw *draw)
{
    const struct show_material *material = &show->materials[draw->material];
    const struct show_mesh *mesh = &show->meshes[draw->mesh];
    uint32_t features = (material->flags & SHOW_MATERIAL_LINEAR ? FEATURE_LINEAR : 0) |
                        (material_blends(material) ? FEATURE_BLEND : 0) |
                        (draw->joints.count > 0 ? FEATURE_SKIN : 0) |
                        (mesh->primitive == SHOW_POINTS ? FEATURE_POINTS : 0);
    if (material->flags & SHOW_MATERIAL_MASK || draw_has_solid_parts(show, draw))
        features |= FEATURE_MASK;
    if (material_is_custom(material))
        return features | custom_features(show, material);

    if (mesh->attributes[SHOW_COLOR].components)
        features |= FEATURE_VERTEX_COLOR;
    if (!(material->flags & SHOW_MATERIAL_LIT) || !mesh->attributes[SHOW_NORMAL].components)
        return unlit_features(material, features);
    if (draw->sides != SHOW_SIDES_FRONT && mesh->primitive >= SHOW_TRIANGLES)
        features |= FEATURE_TWO_SIDED;
    features |= light_features(material, mesh);
    if (!lights_at_vertices(material, features))
        return features;
    // A closed mesh shows its inside only in a pass of its own, so one colour a vertex is enough.
    return FEATURE_PER_VERTEX |
           (draw->sides == SHOW_SIDES_BOTH ? features : features & ~(uint32_t)FEATURE_TWO_SIDED);
}

// Each texture coordinate is a dot product with both UV sets, plus an offset.
static void map_rows(const struct show_map *map, vec4 rows[3])
{
    for (int row = 0; row < 2; row++) {
        glm_vec4_zero(rows[row]);
        memcpy(&rows[row][map->uv_set ? 2 : 0], map->transform[row], sizeof(vec2));
        rows[2][row] = map->transform[row][2];
    }
}

static void material_apply_maps(const struct item *item, struct stage *stage)
{
    vec4 rows[SHOW_MAPS][3] = {{{1, 0, 0, 0}, {0, 1, 0, 0}}};
    bool separate = item->features & FEATURE_SEPARATE_UVS;
    for (GLuint role = 0; role < SHOW_MAPS; role++) {
        const struct show_map *map = &item->material->maps[role];
        bool used = item->features & (uint32_t)FEATURE_COLOR_MAP << role ||
                    (item->features & FEATURE_CUSTOM && role == SHOW_MAP_COLOR);
        if (!used || map->texture == SHOW_NONE)
            continue;
        texture_bind(&stage->textures[map->texture], role, map);
        map_rows(map, rows[separate ? role : 0]);
    }
    glUniform4fv(item->program->at.uv_rows, separate ? 3 * SHOW_MAPS : 3, rows[0][0]);
}

void material_apply(const struct item *item, struct stage *stage)
{
    const struct show_material *material = item->material;
    const struct program *program = item->program;
    uint32_t primitive = item->geometry->mesh->primitive;
    glUniform4fv(program->at.color, 1, material->color);
    if (primitive == SHOW_POINTS)
        glUniform1f(program->at.point_size, fmaxf(material->point_size, 1));
    else if (primitive < SHOW_TRIANGLES)
        glLineWidth(fmaxf(material->line_width, 1));
    if (program->at.uv_rows >= 0 || item->features & FEATURE_CUSTOM)
        material_apply_maps(item, stage);
    if (!(item->features & FEATURE_LIT))
        return;
    glUniform4f(program->at.surface, material->metallic, material->roughness,
                material->normal_scale, material->occlusion_strength);
    glUniform3f(program->at.layers, material->transmission, material->clearcoat,
                material->clearcoat_roughness);
    glUniform3fv(program->at.emissive, 1, material->emissive);
    glUniform3fv(program->at.sheen, 1, material->sheen);
}
