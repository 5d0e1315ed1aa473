#!/bin/sh
# Runs as process 1 in a test guest's new root: fills /etc, then starts systemd or the agent alone.
set -e
export PATH=/usr/local/bin:/usr/sbin:/usr/bin
mount -t proc proc /proc
mount -t sysfs sys /sys

for name in ld.so.cache os-release; do
    cp "/host/etc/$name" /etc
done
for name in alternatives fonts ssl; do
    ln -s "/host/etc/$name" /etc
done
cp /usr/share/base-passwd/passwd.master /etc/passwd
cp /usr/share/base-passwd/group.master /etc/group
printf '%s:x:%s:\n' render 990 input 991 kvm 992 sgx 993 >>/etc/group
echo guest >/etc/hostname
tr -d - </proc/sys/kernel/random/uuid >/etc/machine-id
tar -C /rig/root -c . | tar -C / -x --keep-directory-symlink --no-same-owner --no-overwrite-dir

if [ ! -e /rig/systemd ]; then
    mkdir /dev/shm /dev/pts
    mount -t devpts pts /dev/pts
    /usr/lib/systemd/systemd-udevd --daemon --resolve-names=never
    exec sh /rig/agent.sh
fi

# Shared folders may lie under /tmp, so systemd must neither cover nor clean it. The other units
# would only slow the boot.
mkdir -p /etc/tmpfiles.d /etc/systemd/system
ln -s /dev/null /etc/tmpfiles.d/tmp.conf
for unit in tmp.mount ldconfig.service systemd-hwdb-update.service systemd-firstboot.service \
    systemd-journal-catalog-update.service systemd-binfmt.service serial-getty@.service \
    getty-static.service systemd-logind.service systemd-random-seed.service modprobe@.service \
    dev-hugepages.mount sys-kernel-config.mount sys-fs-fuse-connections.mount timers.target; do
    ln -s /dev/null "/etc/systemd/system/$unit"
done
cat >/etc/systemd/system/agent.service <<END
[Service]
ExecStart=/bin/sh /rig/agent.sh
[Install]
WantedBy=multi-user.target
END
xargs systemctl --root=/ enable agent.service </rig/systemd
exec /usr/lib/systemd/systemd --unit=multi-user.target
