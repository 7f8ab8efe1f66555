# A Raspberry Pi that plays music with MPD. docs/raspberry-pi.md has the wiring. In /boot/firmware/config.txt:
#
#   dtoverlay=gpio-key,gpio=17,keycode=164
#   dtoverlay=gpio-key,gpio=27,keycode=163
#   dtoverlay=rotary-encoder,pin_a=20,pin_b=21,relative_axis=1
#
# Always give a keycode. The overlay's default is KEY_POWER, on which logind powers the Pi off.
devices:
  # Each overlay line makes a device, named after its GPIO number in hex: button@11, button@1b and rotary@14.
  # One entry takes both buttons, and their key codes tell them apart.
  gpio: {name: "button@*"}
  knob: {name: "rotary@*"}
  # It disconnects when it sleeps, and is read again when it is back. The grab keeps its power key from logind.
  remote: {name: "*Remote*", access: exclusive}

defaults:
  timeout: 5s

buttons:
  play:
    key: KEY_PLAYPAUSE
    # A bare switch on a GPIO pin can bounce for longer than the default.
    chatter: 50ms
    actions:
      toggle: {gesture: tap, run: [mpc, toggle]}
      reboot: {gesture: hold, after: 5s, run: [systemctl, reboot], user: root}
  skip:
    key: KEY_NEXTSONG
    chatter: 50ms
    actions:
      next: {gesture: tap, run: [mpc, next]}
      previous: {gesture: tap, taps: 2, run: [mpc, prev]}

  # Steps that come while mpc runs are added up, so a fast turn loses none and leaves no backlog.
  knob-up:
    device: knob
    key: REL_X+
    while_busy: gather
    run: 'mpc volume "+$((2 * DEBOUNCED_COUNT))"'
  knob-down:
    device: knob
    key: REL_X-
    while_busy: gather
    run: 'mpc volume "-$((2 * DEBOUNCED_COUNT))"'

  # If the remote drops out with a key held, the repeats stop.
  louder:
    device: remote
    key: KEY_VOLUMEUP
    repeat: {after: 400ms, every: 200ms}
    run: [mpc, volume, "+2"]
  quieter:
    device: remote
    key: KEY_VOLUMEDOWN
    repeat: {after: 400ms, every: 200ms}
    run: [mpc, volume, "-2"]
  stop:
    device: remote
    key: KEY_POWER
    run: [mpc, stop]
