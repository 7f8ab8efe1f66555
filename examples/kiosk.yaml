# A self-order kiosk whose app cannot be changed. It names no position, so it outlives an update that moves the buttons.
# Set the helper up with `sudo debounced desktop --install USER`, and find your labels with `sudo debounced controls`.

devices:
  screen: {kind: touchscreen, access: filter}

buttons:
  pay:
    control: Pay
    until_gone: 30s                     # busy until the app has left this page
    or_shown: "Declined*"               # or has asked for another try
  steppers:                             # people tap these quickly on purpose
    control: ["One more *", "One less *"]
    cooldown: 0
  taps:                                 # every other control; keys repeat by themselves
    region: anywhere
