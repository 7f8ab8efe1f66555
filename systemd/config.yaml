# debounced reads no device and does nothing until this file names some.
#
#   sudo debounced devices             lists the devices, each with a stanza for this file
#   debounced check                    finds mistakes
#   sudo systemctl reload debounced    applies the file
#   sudo debounced watch               shows each press and its verdict

devices: {}

# To begin, replace the line above with something like this:
#
# devices:
#   keys: {kind: keyboard}
#   screen: {kind: touchscreen}
#
# defaults:
#   cooldown: 500ms                   # after an accepted press, reject others for this long
#
# buttons:
#   hello:
#     device: keys
#     key: KEY_F9
#     run: "echo hello; sleep 2"      # presses are rejected while it runs; output goes to the journal
#   pay:
#     device: screen
#     region: {x: 60%, y: 80%, width: 40%, height: 20%}
#     cooldown: 3s
