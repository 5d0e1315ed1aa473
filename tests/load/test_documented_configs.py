"""Every example, and every config in the manual, loads without a word of complaint."""

import re

import pytest
from PIL import Image

from rig import paths

EXAMPLES = sorted([*paths.SOURCE.glob("examples/**/*.ini"),
                   *paths.SOURCE.glob("board/**/vitrine.ini")])
PAGES = sorted([*paths.SOURCE.glob("README.md"), *paths.SOURCE.glob("docs/*.md")])
BLOCKS = {f"{page.name}-{number}": block for page in PAGES for number, block in
          enumerate(re.findall(r"(?ms)^ *```ini\n(.*?)^ *```", page.read_text()), 1)}
SECTION = r"(?m)^ *\[(display|scene|camera|object|text|image)\b"
CONFIGS = {name: block for name, block in BLOCKS.items() if re.search(SECTION, block)}

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def supply_files(text, folder):
    """Gives each file that a block names a stand-in, and returns the block that names those."""
    def supply(match):
        key, name = match.groups()
        if key == "model":
            (folder / "model.obj").write_text(TRIANGLE)
            return "model = model.obj"
        if key == "animation" or (key == "font" and "." in name):
            return ""
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if key.endswith("shader"):
            (folder / name).write_text("void main() {}")
        elif key != "font":
            Image.new("RGB", (8, 8)).save(folder / name)
        return match[0]
    return re.sub(r"(?m)^ *(model|animation|font|texture|file|\w+_shader) *= *(.+?)(?: +; .*)?$",
                  supply, text)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: str(path.relative_to(paths.SOURCE)))
def test_example(vitrine, path):
    result = vitrine("check", path)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("name", CONFIGS)
def test_block_in_the_manual(vitrine, name):
    text = supply_files(CONFIGS[name], vitrine.folder)
    if not re.search(r"\[(object|text|image)\b", text):
        text += "[object]\nshape = cube\n"
    result = vitrine("check", vitrine.write(text))
    assert (result.returncode, result.stderr) == (0, "")


def test_there_is_something_to_check():
    assert len(EXAMPLES) >= 5 and len(CONFIGS) >= 3
