# Mends a keyboard that types letters twice, and a mouse whose click doubles or whose wheel jumps back.
devices:
  keyboard: {kind: keyboard, access: filter}
  mouse: {kind: mouse, access: filter, reversal: 100ms}

buttons:
  keys: {key: any, device: keyboard, chatter: 40ms}
  click: {key: BTN_LEFT, chatter: 40ms}
