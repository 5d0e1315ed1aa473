#!/busybox sh
# shellcheck shell=dash
# A test guest's first process. It builds a root in memory round the host's /usr, which stays
# read-only under an overlay, and hands over to the script that guest.py wrote.
set -e
/busybox mkdir -p /bin /proc /root
/busybox mount -t proc proc /proc
/busybox --install -s /bin
for module in /modules/*; do
    insmod "$module"
done

# share TAG GUEST_PATH OPTIONS
share() {
    mkdir -p "/root$2"
    mount -t 9p -o "trans=virtio,version=9p2000.L,msize=512000,$3" "$1" "/root$2"
}

mount -t tmpfs -o mode=755 root /root
cd /root
mkdir -p dev proc sys run etc usr var/log var/lib var/cache root host/changes host/work
mkdir -m 1777 tmp var/tmp
ln -s usr/bin usr/sbin usr/lib usr/lib64 .
ln -s ../run var/run
share usr /host/usr ro,cache=loose
mount -t overlay -o lowerdir=host/usr,upperdir=host/changes,workdir=host/work usr /root/usr
share etc /host/etc ro,cache=loose
share modules /usr/lib/modules ro,cache=loose
share control /rig cache=none
mount -t devtmpfs dev /root/dev

# shellcheck source=/dev/null
. /root/rig/shares
exec switch_root /root /bin/sh /rig/boot.sh
