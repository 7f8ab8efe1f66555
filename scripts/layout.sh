# shellcheck shell=bash disable=SC2034
# Where `install` puts each file, and so where `uninstall` finds it.

PREFIX=${PREFIX:-/usr/local}
DESTDIR=${DESTDIR:-}
PATH=$PATH:/usr/sbin:/sbin

program=$PREFIX/bin/debounced
unit=$PREFIX/lib/systemd/system/debounced.service
users=$PREFIX/lib/sysusers.d/debounced.conf
rules=$PREFIX/lib/udev/rules.d/70-debounced.rules
modules=$PREFIX/lib/modules-load.d/debounced.conf
# polkit, unlike systemd and udev, does not look under /usr/local.
if [[ $PREFIX == /usr ]]; then
  polkit=/usr/share/polkit-1/rules.d/50-debounced.rules
else
  polkit=/etc/polkit-1/rules.d/50-debounced.rules
fi
config=/etc/debounced/config.yaml

if [[ -z $DESTDIR ]] && ((EUID != 0)); then
  echo "This changes the system: run it with sudo, or set DESTDIR." >&2
  exit 1
fi

systemd_runs() { [[ -d /run/systemd/system ]]; }
udev_runs() { [[ -S /run/udev/control ]]; }
