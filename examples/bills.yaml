# A bill acceptor gives a burst of pulses for each note. add-credit stands for your own script.
buttons:
  bill:
    key: KEY_5
    # A spike of noise is no pulse, and a bounce is no second one.
    min_press: 10ms
    chatter: 5ms
    cooldown: 0
    # The note is over after this pause, and its pulses are counted.
    settle: 300ms
    while_busy: queue
    run: add-credit "$DEBOUNCED_COUNT"
