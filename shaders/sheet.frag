// A flat layer: a picture times an opacity, or a dithered gradient.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
precision highp sampler2D;
#else
precision mediump float;
#endif

uniform sampler2D u_texture;
uniform vec4 u_color;
varying vec2 v_uv;

#ifdef GRADIENT
uniform vec4 u_bottom;
varying float v_down;
#endif

void main()
{
    vec4 texel = texture2D(u_texture, v_uv);
#ifdef GRADIENT
    vec3 color = mix(u_color.rgb, u_bottom.rgb, v_down);
    gl_FragColor = vec4(color + (texel.r - 0.5) / 256.0, 1.0);
#else
    gl_FragColor = texel * u_color;
#endif
}
