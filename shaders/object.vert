// Places an object's vertices. The renderer defines the features that a draw uses.
attribute vec4 a_position;
uniform mat4 u_mvp;

#ifdef VERTEX_COLOR
attribute vec4 a_color;
varying vec4 v_color;
#endif

#ifdef COPIES
attribute vec4 a_cell; // where this copy stands in its block of the grid; w is 0
uniform mat4 u_cell_to_clip;
uniform vec3 u_cell_step;
#endif

#ifdef SKIN
attribute vec4 a_joints;
attribute vec4 a_weights;
uniform vec4 u_joints[96]; // three rows a joint

vec4 skin_row(ivec4 rows)
{
    return u_joints[rows.x] * a_weights.x + u_joints[rows.y] * a_weights.y +
           u_joints[rows.z] * a_weights.z + u_joints[rows.w] * a_weights.w;
}
#endif

#ifdef POINTS
uniform float u_point_size;
#endif

#if defined(LIT) || defined(CUSTOM)
attribute vec3 a_normal;
uniform mat4 u_model;
uniform mat3 u_normal_matrix;
varying vec3 v_normal;
#endif

#ifdef LIT
uniform vec4 u_eye;
varying vec3 v_to_eye;
#endif

#ifdef CUSTOM
varying vec3 v_position;
#endif

#ifdef NORMAL_MAP
attribute vec4 a_tangent;
varying vec3 v_tangent;
varying vec3 v_bitangent;
#endif

#if defined(COLOR_MAP) || defined(METAL_ROUGH_MAP) || defined(NORMAL_MAP) || defined(OCCLUSION_MAP) || defined(EMISSIVE_MAP)
#define MAPS
attribute vec4 a_uv;
#define MAP_UV(i) (vec2(dot(a_uv, u_uv_rows[i]), dot(a_uv, u_uv_rows[i + 1])) + u_uv_rows[i + 2].xy)
varying vec2 v_uv;
#ifdef SEPARATE_UVS
uniform vec4 u_uv_rows[15];
varying vec4 v_uv_surface; // metal and roughness, then normal
varying vec4 v_uv_light;   // occlusion, then emission
#else
uniform vec4 u_uv_rows[3];
#endif
#endif

#ifdef PER_VERTEX
varying vec3 v_front;
#endif

#if defined(PER_VERTEX) && defined(LIT)
#include "light.glsl"
uniform vec4 u_color;
uniform bool u_inside; // in the pass that draws a closed mesh's far sides
varying vec3 v_back;

vec3 vertex_shade(vec3 normal, vec3 to_eye)
{
    vec4 base = u_color;
#ifdef VERTEX_COLOR
    base *= clamp(a_color, 0.0, 1.0);
#endif
    vec4 light = surface_light(base, normal, to_eye, u_surface.x, u_surface.y, 1.0, u_emissive);
    return clamp(srgb_encode(light.rgb), 0.0, 1.0);
}
#endif

void main()
{
    vec4 position = a_position;
#ifdef SKIN
    // Rows stand as columns here, so vectors multiply from the left.
    ivec4 rows = ivec4(a_joints * 3.0 + 0.5);
    mat4 skin = mat4(skin_row(rows), skin_row(rows + 1), skin_row(rows + 2), vec4(0, 0, 0, 1));
    position = position * skin;
#define SKINNED(direction) (vec4(direction, 0.0) * skin).xyz
#else
#define SKINNED(direction) direction
#endif

    gl_Position = u_mvp * position;
#ifdef COPIES
    gl_Position += u_cell_to_clip * a_cell;
#endif
#ifdef POINTS
    gl_PointSize = u_point_size;
#endif
#ifdef VERTEX_COLOR
    v_color = a_color;
#endif

#ifdef MAPS
    v_uv = MAP_UV(0);
#ifdef SEPARATE_UVS
    v_uv_surface = vec4(MAP_UV(3), MAP_UV(6));
    v_uv_light = vec4(MAP_UV(9), MAP_UV(12));
#endif
#endif

#if defined(LIT) || defined(CUSTOM)
    vec3 normal = normalize(u_normal_matrix * SKINNED(a_normal));
    v_normal = normal;
#endif
#ifdef CUSTOM
    v_position = position.xyz;
#endif

#ifdef LIT
    vec3 world = (u_model * position).xyz;
#ifdef COPIES
    world += u_cell_step * a_cell.xyz;
#endif
    vec3 to_eye = u_eye.xyz - world * u_eye.w;
    v_to_eye = to_eye;
#endif

#if defined(PER_VERTEX) && defined(LIT)
    v_front = vertex_shade(u_inside ? -normal : normal, to_eye);
#ifdef TWO_SIDED
    v_back = vertex_shade(-normal, to_eye);
#endif
#elif defined(PER_VERTEX)
    v_front = a_color.rgb;
#endif

#ifdef NORMAL_MAP
    vec3 tangent = SKINNED(a_tangent.xyz);
    vec3 bitangent = cross(SKINNED(a_normal), tangent) * a_tangent.w;
    v_tangent = normalize((u_model * vec4(tangent, 0.0)).xyz);
    v_bitangent = normalize((u_model * vec4(bitangent, 0.0)).xyz);
#endif
}
