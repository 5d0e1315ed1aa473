// Colours a mesh that is fine enough to have been lit at its vertices.
precision mediump float;

varying vec3 v_front;
#ifdef TWO_SIDED
varying vec3 v_back;
#endif

void main()
{
#ifdef TWO_SIDED
    gl_FragColor = vec4(gl_FrontFacing ? v_front : v_back, 1.0);
#else
    gl_FragColor = vec4(v_front, 1.0);
#endif
}
