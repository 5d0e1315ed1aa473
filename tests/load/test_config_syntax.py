"""However a config is saved or typed, it gives the same show."""

import re
import subprocess

import pytest
from PIL import ImageColor

CLEAN = """\
[display]
antialias = off
[scene]
background = #102030 navy
[camera]
projection = orthographic
[object]
vertices = -0.5 0 0, 1 0 0,
    0 1 0, 1 1 0
primitive = triangle_strip
face_colors = #ff0000
    #00ff00
spin = 30
"""


def each_value(replacement):
    return re.sub(r"(?m)^(antialias|background|projection|primitive|spin) = (.*)$",
                  rf"\1 = {replacement}", CLEAN)


FORMS = {
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "blank lines": CLEAN.replace("\n", "\n\n \t\n"),
    "trailing spaces": CLEAN.replace("\n", " \t\n"),
    "indented keys": re.sub(r"(?m)^(?!\[)", "\t", CLEAN),
    "staircase": "".join(" " * n + line for n, line in enumerate(CLEAN.splitlines(True))),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "no spaces round =": CLEAN.replace(" = ", "="),
    "upper case": CLEAN.upper(),
    "colour": CLEAN.replace("color", "Colour"),
    "double quotes": each_value(r'"\2"'),
    "single quotes": each_value(r"'\2'"),
    "curly quotes": each_value(r"“\2”"),
    "quotes over lines": CLEAN.replace("#ff0000", '"#ff0000').replace("#00ff00", '#00ff00"'),
    "value on the next line": each_value(r"\n  \2"),
    "comments after": CLEAN.replace("\n", " ; a = 1,5\n"),
    "hash comments after": CLEAN.replace("\n", "\t# it's #fff\n"),
    "comment lines": CLEAN.replace("\n", "\n#add more\n;x\n        # y\n        ;spin = 1\n"),
    "old encoding in a comment": "; 30\udcb0\n" + CLEAN,
    "spaces in sections": CLEAN.replace("[", "[ ").replace("]", " ]"),
    "names": CLEAN.replace("[object]", "[object left one]").replace("[camera]", "[camera 1]"),
    "commas only": CLEAN.replace("-0.5 0 0, 1 0 0,", "-0.5,0,0, 1,0,0,"),
    "last commas": CLEAN.replace("1 1 0", "1 1 0,").replace("#00ff00", "#00ff00,"),
    "other spellings": CLEAN.replace("-0.5", "−.5").replace("= 30", "= +3.0e1"),
    "one long line": CLEAN.replace("0,\n", "0," + " " * 1_000_000),
}


@pytest.fixture
def show_of(vitrine_load, tmp_path):
    def load(text):
        (tmp_path / "a.ini").write_bytes(text.encode(errors="surrogateescape"))
        with open(tmp_path / "show", "wb") as show:
            subprocess.run([vitrine_load, "show", "a.ini"], cwd=tmp_path, stdout=show, check=True)
        return (tmp_path / "show").read_bytes()
    return load


@pytest.mark.parametrize("form", FORMS)
def test_form_changes_nothing(show_of, form):
    assert FORMS[form] != CLEAN
    assert show_of(FORMS[form]) == show_of(CLEAN)


def test_a_real_change_shows(show_of):
    assert show_of(CLEAN.replace("#00ff00", "#00ff01")) != show_of(CLEAN)


def test_css_names(show_of):
    names = sorted(ImageColor.colormap)
    codes = ["#%02x%02x%02x" % ImageColor.getrgb(name) for name in names]
    sphere = "[object]\nshape = sphere\nface_colors = "
    assert show_of(sphere + " ".join(names)) == show_of(sphere + " ".join(codes))


def test_shader_files_as_windows_names_and_saves_them(show_of, tmp_path):
    (tmp_path / "my shaders").mkdir()
    (tmp_path / "my shaders/a.frag").write_text("\ufeffvoid main() {}")
    show = show_of("[object]\nshape = cube\nfragment_shader = my shaders\\a.frag\n" * 3)
    assert show.count(b"\0void main() {}\0") == 1 and b"my shaders/a.frag\0" in show
