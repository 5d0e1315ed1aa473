"""The Pi image. No emulator has a Pi's firmware or GPU, so what they need is checked as files."""

import re

import pytest

from builder.board import Board
from builder.kernel import Kernel, module_name
from builder.tools import run
from image.kiosk import BOOT_TIMEOUT, Kiosk, arm_virt, pi_3, published_image
from rig import paths
from rig.qemu import Machine

BUILT = paths.BUILD / "image/rpi"
PI_3 = "bootcode.bin start.elf fixup.dat"
PI_4 = "start4.elf fixup4.dat"
# Device tree: firmware files, modules that no node names, Wi-Fi chip, least megabytes of CMA.
MODELS = {
    "bcm2837-rpi-zero-2-w": (PI_3, "", "43430", 128),
    "bcm2837-rpi-3-a-plus": (PI_3, "", "43455", 128),
    "bcm2837-rpi-3-b": (PI_3, "smsc95xx smsc", "43430", 128),
    "bcm2837-rpi-3-b-plus": (PI_3, "lan78xx microchip", "43455", 128),
    "bcm2711-rpi-4-b": (PI_4, "xhci_pci broadcom", "43455", 270),
    "bcm2711-rpi-400": (PI_4, "xhci_pci broadcom", "43456", 270),
    "bcm2712-rpi-5-b": ("", "rp1_pci xhci_plat_hcd broadcom", "43455", 270),
    "bcm2712-d-rpi-5-b": ("bcm2712d0-rpi-5-b.dtb overlays/bcm2712d0.dtbo",
                          "rp1_pci xhci_plat_hcd broadcom", "43455", 270),
}
EVERY_MODEL = ("bcm2835_wdt raspberrypi_cpufreq snd_soc_hdmi_codec "
               "brcmfmac brcmfmac_cyw brcmfmac_wcc")
# Bluetooth, cameras, sound and the pin header.
UNUSED = re.compile("hci_uart|vchiq|pisp_be|rp1_cfe|snd_.*i2s|spi_.*|pwm_.*|i2c_designware.*")


def source_of(tree):
    return run("dtc", "-q", "-s", "-I", "dtb", "-O", "dts", tree)


def modules_in(root):
    return {module_name(path.name) for path in root.rglob("*.ko")}


@pytest.fixture(scope="module")
def drivers():
    """The modules of Debian's whole kernel, by the `compatible` that they drive."""
    aliases = (Kernel(Board("rpi")).folder / "modules.alias").read_text()
    return re.findall(r"^alias of:N\*T\*C([^ *]+) (\S+)$", aliases, re.MULTILINE)


def modules_for(source, drivers):
    names = {name for line in re.findall(r'compatible = (".*");', source)
             for name in re.split(r'\\0|", "', line[1:-1])}
    return {module for name, module in drivers if name in names and not UNUSED.fullmatch(module)}


def card_suppliers(tree):
    """The source of the SD controllers' nodes, and of all that they refer to, however far."""
    nodes = re.findall(r"(\S+) \{\n((?:\t+[^{}\n]*;\n)*)", source_of(tree))
    by_handle, driven = {}, ""
    for _, body in nodes:
        # A node with no driver of its own, such as a group of pins, stands for the one above it.
        driven = body if "compatible = " in body else driven
        if match := re.search(r"\bphandle = <(\w+)>", body):
            by_handle[match[1]] = driven
    found = [body for name, body in nodes if name.startswith("mmc@")]
    for body in found:
        references = re.findall(r"(?:-supply|gpios?|clocks|dmas|resets|pinctrl-0) = <(\w+)", body)
        found += [by_handle[handle] for handle in references if by_handle[handle] not in found]
    return "".join(found)


@pytest.mark.parametrize("model", MODELS)
def test_the_image_has_what_a_model_needs(model, drivers):
    files, modules, chip, megabytes = MODELS[model]
    tree = BUILT / f"card/{model}.dtb"
    for name in f"config.txt cmdline.txt kernel initramfs {files}".split():
        assert (BUILT / "card" / name).stat().st_size
    early = modules_for(card_suppliers(tree), drivers)
    assert any(name.startswith("sdhci") for name in early)
    assert "2712" not in model or "pinctrl_brcmstb_bcm2712" in early
    assert early | {"squashfs"} <= modules_in(BUILT / "initramfs")
    needed = modules_for(source_of(tree), drivers) | {*modules.split(), *EVERY_MODEL.split()}
    assert "vc4" in needed and needed <= modules_in(BUILT / "root")

    radio = BUILT / f"root/usr/lib/firmware/brcm/brcmfmac{chip}-sdio"
    board = run("fdtget", tree, "/", "compatible").split()[0]
    assert all(radio.with_suffix(ending).exists() for ending in (".bin", ".clm_blob"))
    assert any(radio.with_suffix(ending).exists() for ending in (f".{board}.txt", ".txt"))
    size = run("fdtget", tree, "/reserved-memory/linux,cma", "size").split()[-1]
    assert int(size) >= megabytes * 1e6
    assert "cma=" not in (BUILT / "card/cmdline.txt").read_text()


def test_the_overlay_makes_the_first_pi_5_tree_into_that_of_the_d0_chip(tmp_path):
    def hardware(tree):
        return [line for line in source_of(tree).splitlines()
                if not re.search("gpio-line-names|model =|5-model-b", line)]

    run("fdtoverlay", "-i", BUILT / "card/bcm2712-rpi-5-b.dtb", "-o", tmp_path / "d0.dtb",
        BUILT / "card/overlays/bcm2712d0.dtbo")
    assert hardware(tmp_path / "d0.dtb") == hardware(BUILT / "card/bcm2712-d-rpi-5-b.dtb")


def test_the_download_is_at_most_140_mb():
    assert published_image("rpi").stat().st_size <= 140e6


def test_a_pi_3_boots_from_its_card_until_the_service_is_ready(flash):
    card = flash("rpi")
    # QEMU's watchdog resets the board as soon as it is armed.
    options = "console=ttyAMA0 console=ttyAMA1 systemd.watchdog_sec=0 systemd.show_status=true"
    with Machine(pi_3(card, options), card.folder) as pi:
        pi.wait_for_console(r"Started \S*vitrine\.service", BOOT_TIMEOUT)
        assert "FAILED" not in pi.console()
    assert card.partitions()[3]["type"] == "83"


def test_the_same_root_shows_the_cube(flash):
    card = flash("rpi")
    with Kiosk(card, arm_virt(card)) as kiosk:
        kiosk.wait_for_cube()
