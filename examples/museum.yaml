# Each button plays its video on the desktop of the user museum, and its lamp is lit meanwhile.
groups:
  # The newest video wins.
  screen: {while_busy: restart}

buttons:
  whales: {key: F1, group: screen, user: museum, run: mpv --fs Videos/whales.mp4, led: {name: LED_NUML, when: busy}}
  bees: {key: F2, group: screen, user: museum, run: mpv --fs Videos/bees.mp4, led: {name: LED_CAPSL, when: busy}}
