# shellcheck shell=bash disable=SC2034
# Where `install` puts each file, and so where `uninstall` finds it.

PREFIX=${PREFIX:-/usr/local}
DESTDIR=${DESTDIR:-}
PATH=$PATH:/usr/sbin:/sbin

program=$PREFIX/bin/debounced
unit=$PREFIX/lib/systemd/system/debounced.service
socket_unit=$PREFIX/lib/systemd/system/debounced.socket
runner_unit=$PREFIX/lib/systemd/system/debounced-run.service
runner_socket_unit=$PREFIX/lib/systemd/system/debounced-run.socket
python_client=$PREFIX/lib/python3/dist-packages/debounced_client.py
beep=$PREFIX/share/debounced/beep
beep_unit=$PREFIX/lib/systemd/user/debounced-beep.service
desktop_unit=$PREFIX/lib/systemd/user/debounced-desktop.service
bridge=$PREFIX/bin/debounced-mqtt
bridge_modules=$PREFIX/share/debounced/debounced_mqtt
bridge_unit=$PREFIX/lib/systemd/system/debounced-mqtt.service
bridge_manual=$PREFIX/share/man/man1/debounced-mqtt.1
users=$PREFIX/lib/sysusers.d/debounced.conf
rules=$PREFIX/lib/udev/rules.d/70-debounced.rules
modules=$PREFIX/lib/modules-load.d/debounced.conf
program_manual=$PREFIX/share/man/man1/debounced.1
config_manual=$PREFIX/share/man/man5/debounced.yaml.5
schema=$PREFIX/share/debounced/config.schema.json
bash_completion=$PREFIX/share/bash-completion/completions/debounced
# Debian's zsh has a folder of its own for packages.
if [[ $PREFIX == /usr ]]; then
  zsh_completion=/usr/share/zsh/vendor-completions/_debounced
else
  zsh_completion=$PREFIX/share/zsh/site-functions/_debounced
fi
config=/etc/debounced/config.yaml
config_folder=/etc/debounced/config.d

if [[ -z $DESTDIR ]] && ((EUID != 0)); then
  echo "This changes the system: run it with sudo, or set DESTDIR." >&2
  exit 1
fi

systemd_runs() { [[ -d /run/systemd/system ]]; }
udev_runs() { [[ -S /run/udev/control ]]; }
