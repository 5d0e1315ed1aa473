// glTF's materials, textures and samplers.
#include <cglm/cglm.h>
#include <math.h>
#include <string.h>

#include "base/log.h"
#include "load/import/gltf.h"

enum {
    GLTF_NEAREST = 9728,
    GLTF_CLAMP_TO_EDGE = 33071,
    GLTF_MIRRORED_REPEAT = 33648,
};

static float unit(float value)
{
    return fminf(fmaxf(value, 0), 1);
}

static float read_unit(struct gltf *gltf, const json_t *object, const char *key, float fallback)
{
    return unit(gltf_number(gltf, object, key, fallback));
}

static enum show_wrap read_wrap(struct gltf *gltf, const json_t *sampler, const char *key)
{
    uint32_t wrap = gltf_whole(gltf, sampler, key, 0);
    return wrap == GLTF_CLAMP_TO_EDGE     ? SHOW_WRAP_CLAMP
           : wrap == GLTF_MIRRORED_REPEAT ? SHOW_WRAP_MIRROR
                                          : SHOW_WRAP_REPEAT;
}

static void read_transform(struct gltf *gltf, const json_t *object, struct show_map *map)
{
    float offset[2] = {0, 0}, scale[2] = {1, 1}, angle = gltf_number(gltf, object, "rotation", 0);
    gltf_numbers(gltf, object, "offset", offset, 2);
    gltf_numbers(gltf, object, "scale", scale, 2);
    const float rows[2][3] = {{cosf(angle) * scale[0], sinf(angle) * scale[1], offset[0]},
                              {-sinf(angle) * scale[0], cosf(angle) * scale[1], offset[1]}};
    memcpy(map->transform, rows, sizeof rows);
}

// Gives a TEXCOORD number one of the two places that a show has, or returns SHOW_NONE.
static uint32_t claim_uv_set(struct gltf_material *material, uint32_t number)
{
    for (uint32_t i = 0; i < material->uv_set_count; i++)
        if (material->uv_sets[i] == number)
            return i;
    if (material->uv_set_count == LENGTH(material->uv_sets))
        return SHOW_NONE;
    material->uv_sets[material->uv_set_count] = number;
    return material->uv_set_count++;
}

static void read_map(struct gltf *gltf, struct gltf_material *material, const json_t *use,
                     enum show_map_role role)
{
    if (!use)
        return;
    json_t *texture = gltf_item(gltf, "textures", gltf_required(gltf, use, "index", "textures"));
    json_t *transform = gltf_extension(use, "KHR_texture_transform");
    json_t *webp = gltf_extension(texture, "EXT_texture_webp");
    uint32_t image =
        gltf_reference(gltf, json_object_get(webp ? webp : texture, "source"), "images");
    uint32_t number = gltf_whole(gltf, transform, "texCoord", gltf_whole(gltf, use, "texCoord", 0));
    uint32_t uv_set = image == SHOW_NONE ? SHOW_NONE : claim_uv_set(material, number);
    if (uv_set == SHOW_NONE) {
        if (!gltf->failed)
            log_warning("%s: a texture is left out, as it %s", gltf->import->file.path,
                        image == SHOW_NONE ? "has no PNG, JPEG or WebP image"
                                           : "needs a third set of texture coordinates");
        return;
    }
    json_t *sampler = gltf_item(
        gltf, "samplers", gltf_reference(gltf, json_object_get(texture, "sampler"), "samplers"));
    struct show_map *map = &gltf->asset->materials.items[material->index].show.maps[role];
    *map = (struct show_map){
        .texture = gltf_image(gltf, image),
        .uv_set = uv_set,
        .wrap = {read_wrap(gltf, sampler, "wrapS"), read_wrap(gltf, sampler, "wrapT")},
        .nearest = gltf_whole(gltf, sampler, "magFilter", 0) == GLTF_NEAREST,
    };
    read_transform(gltf, transform, map);
}

static void read_metal_rough(struct gltf *gltf, struct gltf_material *material,
                             const json_t *object, struct show_material *show)
{
    gltf_numbers(gltf, object, "baseColorFactor", show->color, 4);
    show->metallic = read_unit(gltf, object, "metallicFactor", 1);
    show->roughness = read_unit(gltf, object, "roughnessFactor", 1);
    read_map(gltf, material, json_object_get(object, "baseColorTexture"), SHOW_MAP_COLOR);
    read_map(gltf, material, json_object_get(object, "metallicRoughnessTexture"),
             SHOW_MAP_METAL_ROUGH);
}

// Only a bright specular colour on a dark diffuse one is metal. The map of the two has no
// counterpart, so where there is one the surface is taken for a middling non-metal.
static void read_specular_gloss(struct gltf *gltf, struct gltf_material *material,
                                const json_t *object, struct show_material *show)
{
    float specular[3] = {1, 1, 1}, gloss = read_unit(gltf, object, "glossinessFactor", 1);
    gltf_numbers(gltf, object, "diffuseFactor", show->color, 4);
    gltf_numbers(gltf, object, "specularFactor", specular, 3);
    read_map(gltf, material, json_object_get(object, "diffuseTexture"), SHOW_MAP_COLOR);
    bool mapped = json_object_get(object, "specularGlossinessTexture");
    show->roughness = 1 - (mapped ? gloss / 2 : gloss);
    if (mapped || show->maps[SHOW_MAP_COLOR].texture != SHOW_NONE)
        return;
    float shine = unit(fmaxf(specular[0], fmaxf(specular[1], specular[2])));
    float matte = unit(fmaxf(show->color[0], fmaxf(show->color[1], show->color[2]))) * (1 - shine);
    float excess = fmaxf(shine - 0.04F, 0);
    show->metallic = excess > 0 ? excess / (excess + matte) : 0;
    for (int k = 0; k < 3; k++)
        show->color[k] = show->color[k] * (1 - shine) + (shine > 0.04F ? specular[k] : 0);
}

static void read_clearcoat(struct gltf *gltf, struct gltf_material *material, const json_t *object,
                           struct show_material *show)
{
    (void)material;
    show->clearcoat = read_unit(gltf, object, "clearcoatFactor", 0);
    show->clearcoat_roughness = read_unit(gltf, object, "clearcoatRoughnessFactor", 0);
}

static void read_transmission(struct gltf *gltf, struct gltf_material *material,
                              const json_t *object, struct show_material *show)
{
    (void)material;
    show->transmission = read_unit(gltf, object, "transmissionFactor", 0);
    if (show->transmission > 0 && json_object_get(object, "transmissionTexture"))
        log_warning("%s: a transmission map is left out, so all of its material is glass; give the "
                    "glass a material of its own",
                    gltf->import->file.path);
}

static void read_sheen(struct gltf *gltf, struct gltf_material *material, const json_t *object,
                       struct show_material *show)
{
    (void)material;
    gltf_numbers(gltf, object, "sheenColorFactor", show->sheen, 3);
    for (int k = 0; k < 3; k++)
        show->sheen[k] = unit(show->sheen[k]);
}

static void read_emissive_strength(struct gltf *gltf, struct gltf_material *material,
                                   const json_t *object, struct show_material *show)
{
    (void)material;
    glm_vec3_scale(show->emissive, gltf_number(gltf, object, "emissiveStrength", 1),
                   show->emissive);
}

typedef void extension_reader(struct gltf *gltf, struct gltf_material *material,
                              const json_t *object, struct show_material *show);

// Returns whether it applies. A faulty one that the file can do without is only a warning.
static bool read_extension(struct gltf *gltf, struct gltf_material *material, const json_t *object,
                           const char *name, extension_reader *read)
{
    json_t *extension = gltf_extension(object, name);
    if (!extension || gltf->failed)
        return false;
    struct show_material *show = &gltf->asset->materials.items[material->index].show;
    struct show_material show_before = *show;
    struct gltf_material before = *material;
    read(gltf, material, extension, show);
    if (!gltf->failed || gltf_requires(gltf, name))
        return true;
    log_warning("%s: materials[%td]: %s is left out: %s", gltf->import->file.path,
                material - gltf->materials, name, gltf->import->error->text);
    gltf->failed = false;
    *show = show_before;
    *material = before;
    return false;
}

static void read_layers(struct gltf *gltf, struct gltf_material *material, const json_t *object,
                        struct show_material *show)
{
    gltf_numbers(gltf, object, "emissiveFactor", show->emissive, 3);
    read_extension(gltf, material, object, "KHR_materials_clearcoat", read_clearcoat);
    read_extension(gltf, material, object, "KHR_materials_transmission", read_transmission);
    read_extension(gltf, material, object, "KHR_materials_sheen", read_sheen);
    read_extension(gltf, material, object, "KHR_materials_emissive_strength",
                   read_emissive_strength);
    for (int k = 0; k < 3; k++)
        show->emissive[k] = fminf(fmaxf(show->emissive[k], 0), 1000);
}

static void read_material(struct gltf *gltf, struct gltf_material *material, const json_t *object)
{
    material->index = asset_add_material(gltf->asset);
    struct asset_material *result = &gltf->asset->materials.items[material->index];
    struct show_material *show = &result->show;
    result->unset = false;
    result->flat = true;
    result->one_sided = !json_is_true(json_object_get(object, "doubleSided"));

    const char *alpha = gltf_text(object, "alphaMode", "OPAQUE");
    bool lit = !gltf_extension(object, "KHR_materials_unlit");
    show->flags = SHOW_MATERIAL_LINEAR | (lit ? SHOW_MATERIAL_LIT : 0) |
                  (strcmp(alpha, "MASK") == 0 ? SHOW_MATERIAL_MASK : 0) |
                  (strcmp(alpha, "BLEND") == 0 ? SHOW_MATERIAL_BLEND : 0);
    show->alpha_cutoff = gltf_number(gltf, object, "alphaCutoff", 0.5F);

    // The file's own conversion is the better one where it has a map for the metal.
    json_t *metal_rough = json_object_get(object, "pbrMetallicRoughness");
    if (json_object_get(metal_rough, "metallicRoughnessTexture") ||
        !read_extension(gltf, material, object, "KHR_materials_pbrSpecularGlossiness",
                        read_specular_gloss))
        read_metal_rough(gltf, material, metal_rough, show);
    for (int k = 0; k < 4; k++)
        show->color[k] = unit(show->color[k]);
    if (!lit)
        return;

    json_t *normal = json_object_get(object, "normalTexture");
    json_t *occlusion = json_object_get(object, "occlusionTexture");
    read_map(gltf, material, normal, SHOW_MAP_NORMAL);
    read_map(gltf, material, json_object_get(object, "emissiveTexture"), SHOW_MAP_EMISSIVE);
    read_map(gltf, material, occlusion, SHOW_MAP_OCCLUSION);
    show->normal_scale = gltf_number(gltf, normal, "scale", 1);
    show->occlusion_strength = read_unit(gltf, occlusion, "strength", 1);
    read_layers(gltf, material, object, show);
}

const struct gltf_material *gltf_material(struct gltf *gltf, uint32_t index)
{
    struct gltf_material *material =
        &gltf->materials[index == SHOW_NONE ? gltf_count(gltf, "materials") : index];
    if (!material->read) {
        bool was_failed = gltf->failed;
        material->read = true;
        read_material(gltf, material, gltf_item(gltf, "materials", index));
        gltf_locate(gltf, was_failed, "materials", index);
    }
    return material;
}
