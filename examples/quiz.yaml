# Four identical USB buzzers that each type Enter. The first one locks out the rest until the host presses F5.
# Presses are judged by the kernel's stamps, not by which device happened to be read first.
devices:
  # They share a name and an id, so each is known by its port on the hub. `debounced devices` shows yours.
  red: {path: "/dev/input/by-path/*-usb-0:1.1:1.0-event-kbd", access: exclusive}
  green: {path: "/dev/input/by-path/*-usb-0:1.2:1.0-event-kbd", access: exclusive}
  blue: {path: "/dev/input/by-path/*-usb-0:1.3:1.0-event-kbd", access: exclusive}
  yellow: {path: "/dev/input/by-path/*-usb-0:1.4:1.0-event-kbd", access: exclusive}
  host: {kind: keyboard}

buttons:
  # A used `once` blocks the whole group.
  red: {device: red, key: KEY_ENTER, group: quiz, once: true, run: &announce 'echo "$DEBOUNCED_BUTTON was first"'}
  green: {device: green, key: KEY_ENTER, group: quiz, once: true, run: *announce}
  blue: {device: blue, key: KEY_ENTER, group: quiz, once: true, run: *announce}
  yellow: {device: yellow, key: KEY_ENTER, group: quiz, once: true, run: *announce}

  # Outside the group, or it would be locked out too.
  next-question:
    device: host
    key: KEY_F5
    run: [debounced, reset, --group, quiz]
