# A ticket machine that prints exactly one ticket for a press, even if its plug is pulled halfway.
# ticket-print and ticket-was-printed stand for your own scripts. The second asks the printer whether a job is out.
devices:
  panel: {kind: keyboard}

buttons:
  ticket:
    key: KEY_F9
    cooldown: 3s
    # However long a mash goes on, it is one ticket.
    quiet: 500ms
    # The press is on disk before the printer hears of it, so `run` is never started for it again.
    durable: true
    run: ticket-print "$DEBOUNCED_INSTANCE-$DEBOUNCED_SEQ"
    # After a crash in the middle of `run`, with the same instance and seq. A second crash makes it run again, so it
    # looks before it prints. Its exit status is the outcome.
    recover: |
      job="$DEBOUNCED_INSTANCE-$DEBOUNCED_SEQ"
      ticket-was-printed "$job" || ticket-print "$job"
    timeout: 20s
