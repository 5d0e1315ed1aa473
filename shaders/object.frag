// Colours an object pixel by pixel: as written, or lit.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
precision highp sampler2D;
#else
precision mediump float;
#endif

uniform vec4 u_color;
uniform vec2 u_cutoff; // the least and the most alpha that this pass draws
uniform sampler2D u_texture;

#ifdef VERTEX_COLOR
varying vec4 v_color;
#endif
#if defined(COLOR_MAP) || defined(METAL_ROUGH_MAP) || defined(NORMAL_MAP) || defined(OCCLUSION_MAP) || defined(EMISSIVE_MAP)
varying vec2 v_uv;
#endif

#ifdef SEPARATE_UVS
varying vec4 v_uv_surface;
varying vec4 v_uv_light;
#define UV(separate) separate
#else
#define UV(separate) v_uv
#endif

#include "light.glsl"

#ifdef LIT
uniform sampler2D u_metal_rough_map;
uniform sampler2D u_normal_map;
uniform sampler2D u_occlusion_map;
uniform sampler2D u_emissive_map;
varying vec3 v_normal;
varying vec3 v_to_eye;
#ifdef NORMAL_MAP
varying vec3 v_tangent;
varying vec3 v_bitangent;
#endif

vec4 surface_shade(vec4 base)
{
    float metallic = u_surface.x;
    float roughness = u_surface.y;
    float occlusion = 1.0;
#ifdef METAL_ROUGH_MAP
    vec3 packed_map = texture2D(u_metal_rough_map, UV(v_uv_surface.xy)).rgb;
    metallic *= packed_map.b;
    roughness *= packed_map.g;
#endif
#ifdef PACKED_OCCLUSION
    occlusion = mix(1.0, packed_map.r, u_surface.w);
#endif
#ifdef OCCLUSION_MAP
    occlusion = mix(1.0, texture2D(u_occlusion_map, UV(v_uv_light.xy)).r, u_surface.w);
#endif

    vec3 normal = v_normal;
#ifdef NORMAL_MAP
    vec3 bump = texture2D(u_normal_map, UV(v_uv_surface.zw)).xyz * 2.0 - 1.0;
    normal = (v_tangent * bump.x + v_bitangent * bump.y) * u_surface.z + normal * bump.z;
#endif
    normal = normalize(normal);
#ifdef TWO_SIDED
    normal *= gl_FrontFacing ? 1.0 : -1.0;
#endif
    vec3 emitted = u_emissive;
#ifdef EMISSIVE_MAP
    emitted *= srgb_decode(texture2D(u_emissive_map, UV(v_uv_light.zw)).rgb);
#endif
    return surface_light(base, normal, v_to_eye, metallic, roughness, occlusion, emitted);
}
#endif

void main()
{
    vec4 color = u_color;
#ifdef VERTEX_COLOR
    color *= clamp(v_color, 0.0, 1.0);
#endif
#ifdef COLOR_MAP
    vec4 texel = texture2D(u_texture, v_uv);
#ifdef LINEAR
    texel.rgb = srgb_decode(texel.rgb);
#endif
    color *= texel;
#endif
#ifdef MASK
    if (color.a < u_cutoff.x || color.a > u_cutoff.y)
        discard;
#endif

#ifdef BLEND
    float coverage = color.a;
#endif
#ifdef LIT
    color = surface_shade(color);
#endif
#ifdef LINEAR
    color.rgb = srgb_encode(color.rgb);
#endif
#ifdef BLEND
    gl_FragColor = vec4(color.rgb * coverage, color.a);
#else
    gl_FragColor = vec4(color.rgb, 1.0);
#endif
}
