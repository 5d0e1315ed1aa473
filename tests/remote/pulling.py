"""A folder that pulls from the test's nginx."""

import subprocess
from pathlib import Path
from typing import Mapping, Optional

from rig import content
from rig.nginx import Nginx, Request
from rig.program import Vitrine


class Puller:
    """Calling it runs one `vitrine pull` of `url` into `into`."""

    def __init__(self, vitrine: Vitrine, nginx: Nginx) -> None:
        self.vitrine = vitrine
        self.nginx = nginx
        self.into = vitrine.folder / "into"
        self.url = f"{nginx.https}/vitrine.ini"
        self.options: list[object] = []
        self.environment = dict(nginx.environment)

    def __call__(self, url: Optional[str] = None) -> "subprocess.CompletedProcess[str]":
        return self.vitrine("pull", url or self.url, "--into", self.into, *self.options,
                            env=self.environment)

    def publish(self, files: Mapping[str, bytes], folder: str = "") -> None:
        for name, data in files.items():
            self.nginx.publish(str(Path(folder, name)), data)

    def installed(self) -> dict[str, bytes]:
        return content.visible(self.into)

    def succeeds(self, url: Optional[str] = None) -> list[Request]:
        """Returns the requests that it made."""
        self.nginx.requests()
        result = self(url)
        assert (result.returncode, result.stderr) == (0, "")
        return self.nginx.requests()

    def fails(self, reason: str, url: Optional[str] = None) -> str:
        """Holds that nothing was installed, and returns all that it printed."""
        before = self.installed()
        result = self(url)
        assert result.returncode == 1, result
        assert reason in result.stderr
        assert self.installed() == before
        return result.stdout + result.stderr

    def proxied(self) -> str:
        """A plain URL whose host is not this machine. Our nginx is the proxy, and answers."""
        self.environment.update(http_proxy=self.nginx.http, no_proxy="", NO_PROXY="")
        return "http://kiosks.test/vitrine.ini"
