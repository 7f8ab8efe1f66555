# A payment kiosk whose app publishes no controls, and has one page. Move the rectangles to your controls, as
# docs/kiosk.md describes. taps.evemu is a synthetic customer for it:
#
#   debounced replay examples/taps.evemu --config examples/rectangles.yaml

devices:
  screen:
    kind: touchscreen
    access: filter
    size: 1920x960
    fingers: 1                          # two fingers together click once; there is no pinch
    steady: true                        # a finger that rolls still clicks
    stuck: 5s                           # a thumb on the edge or a drop of water stops being that one finger

buttons:
  keypad:                               # one region, so that no event tells the PIN
    region: {x: 4%, y: 30%, width: 34%, height: 62%}
    cooldown: 0                         # "11" is two digits
    max_press: 400ms                    # a long touch clicks, and opens no menu
  stepper:                              # the quantity's - and +
    region: {x: 68%, y: 50%, width: 28%, height: 14%}
    cooldown: 0
    max_press: 400ms
  cancel:
    region: {x: 44%, y: 70%, width: 20%, height: 22%}
    group: checkout                     # a finger that slips off Pay does not cancel
    quiet: 1s
    max_press: 400ms
  pay:
    region: {x: 68%, y: 70%, width: 28%, height: 22%}
    group: checkout
    cooldown: 3s                        # longer than the app takes to leave this screen
    quiet: 1s                           # a mash of any length pays once
    max_press: 400ms
  taps:                                 # every other control
    region: anywhere
