"""A real sshd on loopback, with keys and configs of its own. Nobody's ~/.ssh is read."""

import getpass
import os
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator, Mapping

from rig import paths
from rig.headless import Headless
from rig.program import Vitrine
from rig.server import LOOPBACK, Server, make_key, system_program


class Sshd(Server):
    """Serves every host name that `ssh` is given, when that is run with `environment`."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        host_key = make_key(folder / "host_key").read_text()
        make_key(folder / "user_key")
        (folder / "known_hosts").write_text(f"test-host {host_key}")
        (folder / "sshd_config").write_text(f"""
            ListenAddress {LOOPBACK}:{self.port.number}
            HostKey {folder}/host_key
            AuthorizedKeysFile {folder}/user_key.pub
            AuthenticationMethods publickey
            PermitUserRC no
            StrictModes no
            PidFile none
            MaxStartups 200
            AcceptEnv *_DIRECTORY REMOTE_PATH
            SetEnv HOME={folder}
            ForceCommand PATH="$REMOTE_PATH" exec /bin/sh -c "$SSH_ORIGINAL_COMMAND"
        """)
        self.hosts = ""
        self.write_config()

        # The user's own ssh, as far as the program under test can tell.
        (folder / "bin").mkdir()
        wrapper = folder / "bin/ssh"
        wrapper.write_text(f'#!/bin/sh\nexec {system_program("ssh")} -F {folder}/config "$@"\n')
        wrapper.chmod(0o755)
        self.ssh = wrapper
        self.environment = {"PATH": f"{folder}/bin:{os.environ['PATH']}"}

        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)  # as Debian's unit would
        self.launch([system_program("sshd"), "-D", "-e", "-f", folder / "sshd_config"])

    def add_host(self, name: str, environment: Mapping[str, str], options: str = "") -> None:
        """Gives `name` ssh options, and the *_DIRECTORY and REMOTE_PATH of `environment`."""
        variables = {key: value for key, value in environment.items() if key.endswith("_DIRECTORY")}
        variables["REMOTE_PATH"] = environment.get("REMOTE_PATH", f"{paths.BUILD}:/usr/bin:/bin")
        settings = " ".join(f'{key}="{value}"' for key, value in variables.items())
        self.hosts = f"Host {name}\n{options}\nSetEnv {settings}\n{self.hosts}"
        self.write_config()

    @contextmanager
    def kiosk(self, name: str, folder: Path) -> Iterator[Headless]:
        """Runs a daemon in `folder`, as the host `name`."""
        folder.mkdir(exist_ok=True)
        daemon = Headless(Vitrine(folder))
        self.add_host(name, daemon.vitrine.environment)
        daemon.start()
        try:
            daemon.settle()
            yield daemon
        finally:
            daemon.stop()

    def write_config(self) -> None:
        (self.folder / "config").write_text(f"""{self.hosts}
            Host *
            HostName {LOOPBACK}
            Port {self.port.number}
            User {getpass.getuser()}
            IdentityFile {self.folder}/user_key
            IdentitiesOnly yes
            IdentityAgent none
            HostKeyAlias test-host
            UserKnownHostsFile {self.folder}/known_hosts
            GlobalKnownHostsFile /dev/null
        """)
