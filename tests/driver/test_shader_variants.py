"""The built-in shaders on the boards' own compilers.

The features combine in some 100,000 ways. This draws the largest variants, each feature alone, and
enough others that every two features meet in each of their four states. VARIANTS=N adds N more.
"""

import itertools
import os
import random
import re

import pytest

from rig.drivers import DRIVERS, RENDERERS, run_on_driver

SHEETS = {"SHEET", "GRADIENT"}
UNLIT = {"VERTEX_COLOR", "COPIES", "SKIN", "POINTS", "LINEAR", "MASK", "BLEND", "COLOR_MAP",
         "CUSTOM"}
PER_VERTEX = {"PER_VERTEX", "VERTEX_COLOR", "COPIES", "LIT", "TWO_SIDED", "RELIEF", "MATTE"}


def possible(wanted):
    """The nearest set of features that src/render/material.c can ask for."""
    features = set(wanted)
    if "CUSTOM" in features:
        features &= UNLIT
    elif "PER_VERTEX" in features:
        features &= PER_VERTEX
        if not features & {"LIT", "TWO_SIDED", "RELIEF", "MATTE"}:
            return frozenset(features | {"VERTEX_COLOR"})
    if features - UNLIT:
        features |= {"LIT", "LINEAR"}
    if "PACKED_OCCLUSION" in features:
        features = features - {"OCCLUSION_MAP"} | {"METAL_ROUGH_MAP"}
    if "SEPARATE_UVS" in features:
        features |= {"COLOR_MAP", "EMISSIVE_MAP"}
    if features & {"METAL_ROUGH_MAP", "CLEARCOAT", "SHEEN"}:
        features -= {"MATTE"}
    if "POINTS" in features:
        features -= {"TWO_SIDED"}
    return frozenset(features)


def choose_variants(names):
    features = sorted(names - SHEETS)
    chance = random.Random(1)

    def at_random(count):
        return [possible(name for name in features if chance.random() < 0.5) for _ in range(count)]

    def pairs(variant):
        return set(itertools.combinations([(name, name in variant) for name in features], 2))

    everything = set(features) - {"CUSTOM", "PER_VERTEX"}
    chosen = [possible(wanted) for wanted in (
        [], features, PER_VERTEX, PER_VERTEX - {"MATTE"}, everything, everything - {"POINTS"},
        everything - {"POINTS", "PACKED_OCCLUSION"}, *([name] for name in features))]
    candidates = {variant: pairs(variant) for variant in at_random(300)}
    met = set().union(*map(pairs, chosen))
    while candidates[best := max(candidates, key=lambda key: len(candidates[key] - met))] - met:
        chosen.append(best)
        met |= candidates[best]
    chosen += [{"SHEET"}, SHEETS, *at_random(int(os.environ.get("VARIANTS", 0)))]
    return sorted({",".join(sorted(variant)) for variant in chosen})


@pytest.mark.parametrize("driver", DRIVERS)
def test_variants_compile_and_draw_without_complaint(vitrine, driver):
    def run(*variants):
        return run_on_driver(vitrine, driver, *variants, program="tests/driver/variants",
                             slow_paths=False)

    # Where there is no instancing, the CPU does the skinning.
    unused = set() if driver == "v3d" else {"SKIN"}
    variants = choose_variants(set(run().stdout.split()) - unused)
    result = run(*variants)
    said = "\n".join(result.complaints)
    assert re.findall(r"(?m)^(variant .*)\n(?!variant )(.*)", said) == []
    assert result.complaints == [f"variant {variant}" for variant in variants]
    assert result.returncode == 0
    assert RENDERERS[driver] in result.stdout
