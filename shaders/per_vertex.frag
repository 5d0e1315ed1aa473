// Shows the colours that the vertex shader has finished.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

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
