# Raw play through Debian's kernel, in a VM with no network card.
source "$(dirname "$0")/../lib.sh"
debian cpio gcc libc6-dev xz-utils

export REENACT_VM="$TOOLS/vm"
if [[ ! -x "$REENACT_VM/qemu" ]]; then
  # Unpacked, not installed: a kernel would change the host's boot, and qemu can displace its tools.
  debs=$(mktemp -d)
  trap 'rm -rf "$debs"' EXIT
  apt-cache show linux-image-amd64 >/dev/null 2>&1 || $( ((EUID == 0)) || echo sudo) apt-get update -qq
  kernel=$(apt-cache depends linux-image-amd64 | awk '/Depends: linux-image/ { print $2 }')
  missing=$(apt-get -s install --no-install-recommends qemu-system-x86 | awk '/^Inst/ { print $2 }')
  packages=$(printf '%s\n' "$kernel" $missing busybox-static mksh seabios qemu-system-{x86,common,data} | sort -u)
  (cd "$debs" && apt-get download -qq $packages)
  rm -rf "$REENACT_VM"
  mkdir -p "$REENACT_VM"/{host,guest/bin}
  dpkg-deb --fsys-tarfile "$debs/$kernel"_*.deb | tar -x -C "$debs" --wildcards '*/vmlinuz-*' '*/evdev.ko*' '*/uinput.ko*'
  rm "$debs/$kernel"_*.deb
  for deb in "$debs"/*.deb; do dpkg-deb -x "$deb" "$REENACT_VM/host"; done
  mv "$debs"/boot/vmlinuz-* "$REENACT_VM/vmlinuz"
  find "$debs" -name '*.ko.xz' -exec unxz {} +
  find "$debs" -name '*.ko' -exec mv -t "$REENACT_VM/guest" {} +
  cp "$(find "$REENACT_VM/host" -path '*/bin/busybox' -type f -print -quit)" "$REENACT_VM/guest/bin/"
  # Android's shell.
  cp "$(find "$REENACT_VM/host" -path '*/klibc/bin/mksh' -print -quit)" "$REENACT_VM/guest/bin/mksh"
  cat >"$REENACT_VM/qemu" <<'END'
#!/bin/sh
host=$(dirname "$0")/host
libraries=$host/usr/lib/$(uname -m)-linux-gnu
LD_LIBRARY_PATH=$libraries:$host/lib/$(uname -m)-linux-gnu QEMU_MODULE_DIR=$libraries/qemu \
  exec "$host/usr/bin/qemu-system-x86_64" -L "$host/usr/share/qemu" -L "$host/usr/share/seabios" "$@"
END
  chmod +x "$REENACT_VM/qemu"
fi
gcc -static -O1 -Wall -Werror -o "$REENACT_VM/guest/bin/uinput" .ci/kernel/uinput.c

ignored real_kernel_ --show-output
