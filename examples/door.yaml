# A door with a keypad. open-door stands for your own script. Let only root and the group debounced read this file.
devices:
  pad: {name: "*Keypad*", keypad: true, access: exclusive}

groups:
  # After five tries in a minute, even the right code must wait.
  door: {limit: 5/1m}

buttons:
  open: {code: "4711", group: door, run: open-door}
  wrong: {code: any, group: door}
