#!/bin/sh
# Usage: card.sh PACKAGES MODULES CARD KERNEL_OPTIONS
# Adds to the CARD folder what UEFI firmware needs to start the kernel.
set -eu
packages=$1 modules=$2 card=$3 options=$4

mkdir -p "$card/EFI/BOOT" "$card/loader/entries"
cp "$packages/usr/lib/systemd/boot/efi/systemd-bootx64.efi" "$card/EFI/BOOT/BOOTX64.EFI"
cp "$modules/vmlinuz" "$card/kernel"
cat >"$card/loader/entries/vitrine.conf" <<END
title Vitrine
linux /kernel
initrd /initramfs
options $options
END
