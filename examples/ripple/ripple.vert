attribute vec4 a_position;
attribute vec3 a_normal;
uniform mat4 u_mvp;
uniform mat3 u_normal_matrix;
uniform float u_time;
varying vec3 v_normal;
varying float v_wave;

void main()
{
    v_wave = sin(8.0 * a_position.y - 2.0 * u_time);
    v_normal = u_normal_matrix * a_normal;
    gl_Position = u_mvp * vec4(a_position.xyz * (0.92 + 0.04 * v_wave), 1.0);
}
