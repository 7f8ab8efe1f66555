# A "like" toggle. However often it is pressed, the server hears only where it ended up.
devices:
  keys: {kind: keyboard}

buttons:
  like:
    key: KEY_F9
    settle: 600ms
    # Presses that settle while a request is under way must still count, and in order.
    while_busy: queue
    timeout: 10s
    directory: /var/lib/debounced
    run: |
      set -e
      # An even number of presses ends where it began.
      [ $((DEBOUNCED_COUNT % 2)) = 1 ] || exit 0
      if grep -qsx true liked; then liked=false; else liked=true; fi
      curl --fail --silent --show-error --data "liked=$liked" http://localhost:8000/like
      echo "$liked" >liked
