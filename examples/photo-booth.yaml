# A photo booth: a touchscreen, and three arcade buttons on a USB keyboard encoder.
# booth-shoot and booth-print stand for your own scripts.
devices:
  screen: {kind: touchscreen, access: filter}
  panel: {name: "*Arcade*", access: exclusive}

initial_scene: guest

# Staff who walk away must not leave the reboot button to the next guest.
idle:
  - {after: 2m, scenes: [service], set_scene: guest}

buttons:
  shoot:
    device: panel
    key: KEY_A
    scenes: [guest]
    group: booth
    run: [booth-shoot]
    timeout: 20s
  print:
    device: panel
    key: KEY_B
    scenes: [guest]
    group: booth
    # With no window, only a reset gives prints back. Pulling the plug does not.
    limit: 2
    # The lamp is wired to the encoder's Scroll Lock output, and is lit while a press would print.
    led: {name: LED_SCROLLL, when: available}
    run: [booth-print]
    timeout: 2m
  next-guest:
    device: panel
    key: KEY_C
    scenes: [guest]
    # A reset cancels running work, so the group holds this back until the print is out.
    group: booth
    run: [debounced, reset, print]

  # Five quick taps in the top left corner, which the app never sees, give the panel to the staff.
  service-corner:
    region: {x: 0%, y: 0%, width: 10%, height: 10%}
    consume: true
    gesture: tap
    taps: 5
    set_scene: service
  reboot:
    device: panel
    key: KEY_A
    scenes: [service]
    gesture: hold
    after: 3s
    run: [systemctl, reboot]
    user: root
  reprint:
    device: panel
    key: KEY_B
    scenes: [service]
    group: booth
    run: [booth-print]
    timeout: 2m
  leave-service:
    device: panel
    key: KEY_C
    scenes: [service]
    set_scene: guest

  # No double taps anywhere else in the app.
  taps: {region: anywhere}
