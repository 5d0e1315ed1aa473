"""`make run`: shows the cube on this machine's display if that is free, else in a guest."""

import fcntl
import os
import subprocess
import tempfile
import time
from pathlib import Path

from rig import paths

DRM_IOCTL_AUTH_MAGIC = 0x40046411
SECONDS_WITHOUT_DESKTOP = 5


def is_free(card: Path) -> bool:
    """Whether opening the card makes us its master, asked as libdrm's drmIsMaster does."""
    try:
        with open(card, "r+b", buffering=0) as device:
            fcntl.ioctl(device, DRM_IOCTL_AUTH_MAGIC, bytes(4))
    except (PermissionError, FileNotFoundError):
        return False
    except OSError:
        pass  # Only a master gets as far as hearing that the magic number is wrong.
    return True


def free_display() -> bool:
    """Whether a screen is plugged into a card that we may drive."""
    return any(status.read_text().strip() != "disconnected" and "Writeback" not in str(status)
               and is_free(Path("/dev/dri", status.parent.name.partition("-")[0]))
               for status in Path("/sys/class/drm").glob("card*-*/status"))


def show_in_guest(desktop: bool) -> None:
    subprocess.run([str(paths.SOURCE / ".ci/install-packages"), "guest",
                    *(["window"] if desktop else [])], check=True)
    # These need the packages that were just installed.
    from rig.daemon import Daemon
    from rig.guest import Guest
    from rig.picture import write_picture

    with tempfile.TemporaryDirectory() as folder, Guest(Path(folder), window=desktop) as guest:
        daemon = Daemon(guest)
        daemon.wait_for_frames(10)
        if desktop:
            print("The cube is turning in QEMU's window. Close it or press Ctrl-C to stop.")
            guest.process.wait()
            return
        time.sleep(SECONDS_WITHOUT_DESKTOP)
        scanout = paths.BUILD / "scanout.png"
        write_picture(guest.screendump(), scanout)
        print(daemon.ask("status").stdout)
        print(f"The cube was flipping in the guest. What its screen showed is in {scanout}")


def main() -> None:
    if free_display():
        print("Showing the cube on this machine's display. Press Ctrl-C to stop.", flush=True)
        os.execl(paths.VITRINE, paths.VITRINE, "run")
    print("No display here is free to drive, so the cube will run in a QEMU guest.", flush=True)
    try:
        show_in_guest(bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")))
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
