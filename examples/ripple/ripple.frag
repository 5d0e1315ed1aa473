precision mediump float;
varying vec3 v_normal;
varying float v_wave;

void main()
{
    vec3 color = mix(vec3(0.05, 0.35, 0.75), vec3(0.4, 0.95, 0.9), 0.5 + 0.5 * v_wave);
    float light = 0.6 + 0.4 * dot(normalize(v_normal), vec3(-0.4, 0.7, 0.6));
    gl_FragColor = vec4(color * light, 1.0);
}
