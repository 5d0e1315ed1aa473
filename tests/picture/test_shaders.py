"""Users' own shaders: what they are given, and what is said when they fail."""

import math

import numpy as np
import pytest

from rig.picture import matches

HEAD = "[display]\nantialias = off\n[scene]\nbackground = black\n"
SCREEN = (HEAD + "[camera]\nprojection = none\n[object]\nlayout = xy uv\n"
          "vertices = -1 1 0 0, 1 1 1 0, 1 -1 1 1, -1 -1 0 1\nprimitive = triangle_fan\n")
CUBE = (HEAD + "[object]\nshape = cube\nface_colors = red lime blue yellow magenta cyan\n"
        "spin = 30\ngrid = 2 1 2\n")
FRAGMENT = """precision highp float;
uniform float u_time;
uniform vec2 u_resolution;
uniform vec4 u_color;
varying vec3 v_position, v_normal;
varying vec4 v_color;
varying vec2 v_uv;
void main() { gl_FragColor = %s; }
"""
VERTEX = """attribute vec4 a_position, a_color;
uniform mat4 u_mvp, u_model, u_view, u_projection;
varying vec4 v_color;
void main() { v_color = a_color; gl_Position = %s; }
"""


def shade(vitrine, expression, time=0, text=SCREEN):
    vitrine.write(FRAGMENT % expression, "a.frag")
    return vitrine.render(vitrine.write(text + "fragment_shader = a.frag\n"), "51x17", time)


@pytest.mark.parametrize("expression, expected", [
    ("vec4(v_uv, 0, 1)", (10.5 / 51, 3.5 / 17, 0)),
    ("vec4(v_position * vec3(-1, 1, 1), 1)", (30 / 51, 10 / 17, 0)),
    ("vec4(u_resolution / 255.0, u_time / 10.0, 1)", (51 / 255, 17 / 255, 0.2)),
    ("u_color * v_color", (0.2, 0.4, 0.6)),
])
def test_fragment_shader_gets_what_the_manual_lists(vitrine, expression, expected):
    picture = shade(vitrine, expression, 2, SCREEN + "color = #369\n")
    assert picture[3, 10] == pytest.approx(np.array(expected) * 255, abs=0.6)


def test_normals_are_in_the_world(vitrine):
    picture = shade(vitrine, "vec4(v_normal, 1)",
                    text=HEAD + "[object]\nshape = cube\nrotation = 0 30 0\n")
    assert picture[9, 27] == pytest.approx((127.5, 0, 220.8), abs=1)


def test_time_stays_fine_and_unbroken_after_years(vitrine):
    time = 400 * 86400 + 0.2
    red, green, _ = shade(vitrine, "vec4(fract(u_time), abs(sin(u_time)), 0, 1)", time)[0, 0]
    assert red == 51
    for step in (-0.001, 0.001):  # either side of a wrap
        red, _, _ = shade(vitrine, "vec4(cos(u_time), 0, 0, 1)", 7100 + step)[0, 0]
        assert red == 255
    assert green == pytest.approx(255 * abs(math.sin(time % 7100)), abs=1)


@pytest.mark.parametrize("position", ["u_mvp * a_position",
                                      "u_projection * u_view * u_model * a_position"])
def test_vertex_shader_can_draw_what_the_built_in_one_does(vitrine, position):
    expected = vitrine.render(vitrine.write(CUBE), "200x120", 1)
    vitrine.write(VERTEX % position, "a.vert")
    config = vitrine.write(CUBE + "vertex_shader = a.vert\n")
    assert matches(vitrine.render(config, "200x120", 1), expected)


def test_shader_saved_by_notepad_works(vitrine):
    source = "\ufeff#version 100\n// caf\u00e9\n" + FRAGMENT % "vec4(0, 1, 0, 1)"
    (vitrine.folder / "a.frag").write_bytes(source.replace("\n", "\r\n").encode())
    picture = vitrine.render(vitrine.write(SCREEN + "fragment_shader = a.frag\n"), "8x8")
    assert (picture == (0, 255, 0)).all()


@pytest.mark.parametrize("source, place, cause", [
    (FRAGMENT % "glow", "a.frag:8: ", "glow"),
    ("precision mediump float;\nvarying vec4 v_glow;\nvoid main() { gl_FragColor = v_glow; }\n",
     "a.frag: ", "v_glow"),
], ids=["compile", "link"])
def test_compiler_log_names_file_and_line(vitrine, source, place, cause):
    vitrine.write(source, "a.frag")
    result = vitrine("render", vitrine.write(SCREEN + "fragment_shader = a.frag\n"), "-o", "a.png")
    assert result.returncode == 1
    assert place in result.stderr and cause in result.stderr
    assert not (vitrine.folder / "a.png").exists()
