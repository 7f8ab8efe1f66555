# A coin acceptor that gives a pulse for each credit, and a Start button that spends two. play-game stands for your own.
# The ledger has a line for each change, and its sum is the credit. Both buttons only append, so it needs no lock.
devices:
  panel: {kind: keyboard}

buttons:
  # It is in no group, so coins count during a game too.
  coin:
    key: KEY_5
    # A spike of noise is no coin, and a bounce is no second one. These suit pulses of 20 ms or more.
    min_press: 10ms
    chatter: 5ms
    cooldown: 0
    # Each pulse goes to the ledger at once. The sync is detached, so that a slow disk holds up no later pulse.
    while_busy: parallel
    directory: /var/lib/debounced
    run: echo 1 >>ledger && setsid -f sync ledger
    # A stopped daemon sees no pulse. Let this LED's line enable the acceptor, which then gives those coins back.
    led: {name: LED_NUML}
  # It is busy until the game ends, so a second press starts nothing. A game that fails or is cut short is free.
  start:
    key: KEY_1
    directory: /var/lib/debounced
    env: {PRICE: "2"}
    run: |
      touch ledger
      credit=$(awk '{ sum += $1 } END { print sum + 0 }' ledger)
      [ "$credit" -ge "$PRICE" ] || { echo "insert a coin"; exit 1; }
      play-game && echo "-$PRICE" >>ledger && sync ledger
