"""The source tree and the manual agree with each other."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def includes(folder, pattern):
    return {(path.relative_to(ROOT), name) for path in sorted(folder.rglob("*.*"))
            for name in re.findall(pattern, path.read_text(), re.MULTILINE)}


def test_includes_follow_the_table():
    rows = re.findall(r"^\| `src/(\w+)` \|.*\|(.*)\|$",
                      (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    assert {name for name, _ in rows} == {path.name for path in (ROOT / "src").iterdir()}
    for name, others in rows:
        allowed = {name, *re.findall(r"\w+", others)}
        used = includes(ROOT / "src" / name, r'^#include "([^/"]+)')
        assert {use for use in used if use[1] not in allowed} == set()


def test_graphics_libraries_stay_in_their_folders():
    for pattern, home in ((r"EGL|GLES", "render"), (r"xf86drm|gbm|drm", "kms")):
        used = includes(ROOT / "src", rf"^#include <({pattern})")
        assert {path.parts[1] for path, _ in used} == {home}


def test_the_clock_is_not_read_inside_min_or_max():
    """They evaluate an argument twice, and the second reading can lie beyond the limit."""
    call = r"\b(?:MIN|MAX)\([^;{]*\bclock_now\(\)"
    assert includes(ROOT / "src", call) == set()
