// Places the unit square of a flat layer.
attribute vec4 a_position;
uniform mat4 u_mvp;
varying vec2 v_uv;

#ifdef GRADIENT
uniform vec2 u_tiles; // how often the dither repeats across the picture
varying float v_down;
#endif

void main()
{
    gl_Position = u_mvp * a_position;
#ifdef GRADIENT
    v_uv = a_position.xy * u_tiles;
    v_down = a_position.y;
#else
    v_uv = a_position.xy;
#endif
}
