# An order screen whose app cannot be changed. taps.evemu is a synthetic customer for it:
#
#   debounced replay examples/taps.evemu --config examples/kiosk.yaml

devices:
  screen: {kind: touchscreen, access: filter, size: 1920x960}

buttons:
  keypad:                               # typing "11" must stay possible
    region: {x: 4%, y: 30%, width: 34%, height: 62%}
    cooldown: 0
  cancel:
    region: {x: 44%, y: 70%, width: 20%, height: 22%}
    group: checkout
  pay:
    region: {x: 68%, y: 70%, width: 28%, height: 22%}
    group: checkout
    cooldown: 3s
  taps:                                 # every other control
    region: anywhere
