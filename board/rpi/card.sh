#!/bin/sh
# Usage: card.sh PACKAGES MODULES CARD KERNEL_OPTIONS
# Adds to the CARD folder what a Pi's firmware needs to start the kernel.
set -eu
packages=$1 modules=$2 card=$3 options=$4

cd "$packages/usr/lib/raspi-firmware"
cp bootcode.bin start.elf fixup.dat start4.elf fixup4.dat "$card"
gzip -9n <"$modules/vmlinuz" >"$card/kernel"
echo "$options" >"$card/cmdline.txt"

# Usage: device_tree NAME CMA_MEGABYTES
# CMA is sized in the tree because cma= on the command line would lose the tree's address limits.
device_tree() {
    tree=$card/$1.dtb
    cp "$modules/dtb/broadcom/$1.dtb" "$tree"
    high_cells=$(fdtget "$tree" /reserved-memory/linux,cma size | sed 's/[0-9]*$//')
    # shellcheck disable=SC2086 # no word, or one
    fdtput "$tree" /reserved-memory/linux,cma size $high_cells $(($2 << 20))
}

# On these every buffer and texture comes from CMA.
device_tree bcm2837-rpi-zero-2-w 192
device_tree bcm2837-rpi-3-a-plus 192
device_tree bcm2837-rpi-3-b 256
device_tree bcm2837-rpi-3-b-plus 256
# On these only what is scanned out does: four buffers for each of two 4K screens are 270 MB.
for name in bcm2711-rpi-4-b bcm2711-rpi-400 bcm2712-rpi-5-b bcm2712-d-rpi-5-b; do
    device_tree $name 320
done

# For a Pi 5 with the D0 chip, firmware versions differ: they load a tree by one of two names, or
# apply an overlay to the first chip's tree.
cp "$card/bcm2712-d-rpi-5-b.dtb" "$card/bcm2712d0-rpi-5-b.dtb"
mkdir "$card/overlays"
dtc -q -o "$card/overlays/bcm2712d0.dtbo" "$(dirname "$0")/bcm2712d0.dtso"
