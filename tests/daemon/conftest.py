import pytest

from rig.headless import Headless


@pytest.fixture
def daemon(vitrine):
    """Not yet started. At the end it must stop cleanly."""
    headless = Headless(vitrine)
    yield headless
    headless.stop()
