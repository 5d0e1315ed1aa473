"""The disk, as it is at any instant while scenes are stored and applied, holds whole ones."""

import random
import shutil
import subprocess
import time

from rig import paths
from rig.content import picture, save
from rig.stored import read_generations

CUTS = 40
SCENES = [{"vitrine.ini": f"# {color}\n[image]\nfile = art/a.png\n[image]\nfile = b.png\n".encode(),
           "art/a.png": picture(color), "b.png": picture(color) + bytes(1 << 20)}
          for color in ("red", "lime", "blue")]


def recover(image, folder):
    """Replays the journal as a boot would, and copies the files out."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    assert subprocess.run(["/usr/sbin/e2fsck", "-fp", image], capture_output=True).returncode < 4
    subprocess.run(["/usr/sbin/debugfs", "-R", "rdump /state /etc .", image], cwd=folder,
                   capture_output=True, check=True)


def test_a_power_cut_leaves_the_old_scene_or_the_new(boot, tmp_path):
    for number, files in enumerate(SCENES):
        save(tmp_path / f"scene-{number}", files)
    disk, cut, found = tmp_path / "disk.img", tmp_path / "cut.img", tmp_path / "found"
    subprocess.run(["/usr/sbin/mkfs.ext4", "-q", disk, "24M"], check=True, capture_output=True)
    # Slow writes make the storing take most of the time, so that most cuts fall within it.
    guest = boot(load_cards=False, options=[
        "-drive", f"file={disk},format=raw,if=virtio,throttling.iops-write=60"])
    folders = {f"{role}_DIRECTORY": folder for role, folder in [
        ("CONFIGURATION", "/disk/etc"), ("STATE", "/disk/state"), ("CACHE", "/disk/cache"),
        ("RUNTIME", "/run/vitrine")]}
    guest.run("modprobe -a virtio_blk ext4 && mkdir /disk && mount /dev/vda /disk")
    guest.start([paths.VITRINE, "run"], folders)
    changes = guest.start(f"""
        until {paths.VITRINE} status >/dev/null; do sleep 0.1; done
        for n in $(seq 0 9999); do
            {paths.VITRINE} apply scene-$((n % 3))/vitrine.ini || exit
        done""", folders)
    changes.wait_for_output("shown")

    chance = random.Random(1)
    cuts = done = 0
    while cuts < CUTS or done < 4:
        time.sleep(chance.uniform(0, 0.2))
        guest.qmp("stop")
        done = changes.stdout.count("shown")
        shutil.copy(disk, cut)
        guest.qmp("cont")
        recover(cut, found)
        allowed = [SCENES[(done - 1) % 3], SCENES[done % 3]]
        assert read_generations(found / "state/good")[0] in allowed
        assert {name: (found / "etc" / name).read_bytes() for name in SCENES[0]} in allowed
        assert changes.returncode is None, changes.stderr
        cuts += 1
