"""The classic lessons in the corpus, against the pictures that come with them."""

from rig.picture import difference, read_picture


def test_every_scene_matches_its_picture(vitrine, corpus):
    differences = {
        config.stem: difference(vitrine.render(config, "400x400", 2),
                                read_picture(config.with_suffix(".png")))
        for config in sorted((corpus / "scenes").glob("*.ini"))}
    assert differences
    assert {name: share for name, share in differences.items() if share > 0.0003} == {}
