"""An X server with no screen, for the peers that need one."""

import contextlib
import subprocess
from typing import Iterator


@contextlib.contextmanager
def virtual_display() -> Iterator[str]:
    """Yields the value for DISPLAY."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset",
                           "-screen", "0", "1920x1080x24"],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()
