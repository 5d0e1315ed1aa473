// The light on a metallic-roughness surface in a neutral studio, for either stage to include.
// Everything here stays within the range of half floats, which are all that lima's pixels have.

// Fits to the sRGB curve that need no pow(); a round trip is within one step of 255.
vec3 srgb_decode(vec3 color)
{
    return max(color / 12.92, 0.001697 + color * (0.011275 + color * (0.668758 + color * 0.31827)));
}

vec3 srgb_encode(vec3 light)
{
    vec3 root = sqrt(max(light, 0.003131));
    return min(light * 12.92, root * (1.347615 + root * (root * 0.196388 - 0.512848)) - 0.031155);
}

#ifdef LIT
uniform vec4 u_surface; // metallic, roughness, normal scale, occlusion strength
uniform vec3 u_layers;  // transmission, clearcoat, clearcoat roughness
uniform vec3 u_emissive;
uniform vec3 u_sheen;

// The studio is a grey room with a softbox on each wall. Its constants are a least-squares fit to
// screenshots of grey spheres, matte to polished, in a browser's default lighting.

// The light that a matte white surface gives back.
float studio_diffuse(vec3 normal)
{
#ifdef RELIEF
    // A key light from the upper left, and a weak one from behind on the right.
    return 0.17 + 0.07 * normal.y + 0.95 * max(dot(normal, vec3(-0.48, 0.68, 0.554)), 0.0) +
           0.22 * max(dot(normal, vec3(0.85, 0.1, -0.517)), 0.0);
#else
    return 1.358 + dot(normal, vec3(-0.193, 0.71 - 0.377 * normal.y, -0.074));
#endif
}

// The light from one direction, as a mirror sees it. `blur` is its roughness squared.
float studio_mirror(vec3 direction, float blur)
{
    vec4 cosines = direction.x * vec4(-0.009, 0.864, -0.81, 0.422) +
                   direction.y * vec4(0.345, 0.501, 0.413, 0.281) +
                   direction.z * vec4(0.939, 0.055, 0.417, -0.862);
    float sharpness = 1.0 / (0.025 + blur * (1.387 - 0.933 * blur));
    vec4 boxes = max(1.0 + (cosines - 1.0) * sharpness, 0.0);
    float room = 0.201 + direction.y * (0.36 * direction.y - 0.075);
    float light = room + sharpness * dot(boxes * boxes * boxes, vec4(0.967, 1.209, 1.085, 1.938));
#ifdef RELIEF
    light *= 0.4;
#endif
    return mix(light, studio_diffuse(direction), min(1.239 * blur * blur, 1.0));
}

// How much of the studio a surface mirrors: x times its colour head on, plus y.
vec2 mirror_share(float facing, float roughness)
{
    float grazing = (1.0 - facing) * (1.0 - facing);
    float edge = grazing * grazing * (0.876 + roughness * (0.686 * roughness - 1.508));
    return vec2(1.0 - roughness * roughness * (0.459 + 0.18 * facing) - edge, edge);
}

// Khronos PBR Neutral: colours up to a knee stay as they are, and brighter ones ease towards white.
vec3 tone_map(vec3 light)
{
    float least = min(min(light.r, min(light.g, light.b)), 0.08);
    light -= least - 6.25 * least * least;
    float peak = max(max(light.r, max(light.g, light.b)), 0.76);
    float eased = 1.0 - 0.0576 / (peak - 0.52);
    return mix(vec3(eased), light * (eased / peak), 1.0 / (0.15 * (peak - eased) + 1.0));
}

// Returns tone-mapped linear light, and lowers alpha where the surface is glass.
vec4 surface_light(vec4 base, vec3 normal, vec3 to_eye, float metallic, float roughness,
                   float occlusion, vec3 emitted)
{
    float ambient = studio_diffuse(normal);
#ifdef MATTE
    // A wholly rough surface looks the same from everywhere.
    vec2 share = vec2(0.41, 0.0);
    float reflected = ambient;
#else
    to_eye = normalize(to_eye);
    float facing = clamp(dot(normal, to_eye), 0.0, 1.0);
    float grazing = 1.0 - facing;
    vec3 mirrored = 2.0 * facing * normal - to_eye;
    vec2 share = mirror_share(facing, roughness);
    // The rougher a surface is, the more its reflection leans towards the normal.
    float blur = roughness * roughness;
    float reflected = studio_mirror(normalize(mix(mirrored, normal, blur)), blur);
#endif

    vec3 head_on = mix(vec3(0.04), base.rgb, metallic);
    vec3 gloss = head_on * share.x + share.y;
    vec3 matte = base.rgb * ((1.0 - metallic) * (1.0 - 0.04 * share.x - share.y));
    // What a rough surface scatters more than once comes back as if it were matte.
    vec3 scattered = gloss * head_on * (1.682 * (1.0 - share.x - share.y));
#ifdef GLASS
    // Nothing is refracted: what lies behind shows through by the glass's brightness.
    float through = u_layers.x * dot(matte, vec3(0.3333)) * (1.0 - 0.5 * roughness);
    matte = max(matte * (1.0 - 0.5 * u_layers.x) - through, 0.0);
    base.a *= 1.0 - through;
#endif
    vec3 light = gloss * reflected + (matte + scattered) * ambient;
#ifdef SHEEN
    light += u_sheen * (ambient * (0.04 + 0.36 * grazing * grazing));
#endif
    light *= occlusion;
    light += emitted;
#ifdef CLEARCOAT
    float fresnel = 0.04 + 0.96 * grazing * grazing * grazing * grazing * grazing;
    float coat = studio_mirror(mirrored, u_layers.z * u_layers.z) * occlusion;
    light = mix(light, vec3(coat), u_layers.y * fresnel);
#endif
    return vec4(tone_map(light), base.a);
}
#endif
