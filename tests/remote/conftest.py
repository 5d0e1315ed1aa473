"""The servers that push and pull are tested against."""

from contextlib import closing
from typing import Iterator

import pytest

from pulling import Puller
from rig.nginx import Nginx
from rig.program import Vitrine
from rig.sshd import Sshd


@pytest.fixture
def nginx(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Nginx]:
    with closing(Nginx(tmp_path_factory.mktemp("nginx"))) as server:
        yield server


@pytest.fixture
def sshd(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Sshd]:
    with closing(Sshd(tmp_path_factory.mktemp("sshd"))) as server:
        yield server


@pytest.fixture
def pull(vitrine: Vitrine, nginx: Nginx) -> Puller:
    return Puller(vitrine, nginx)
