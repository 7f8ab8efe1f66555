# Three counters share one ticket printer. ticket-print stands for your own script.
groups:
  # A press during another's print waits its turn.
  printer: {while_busy: queue}

buttons:
  post: {key: F1, group: printer, run: ticket-print post}
  bank: {key: F2, group: printer, run: ticket-print bank}
  parcels: {key: F3, group: printer, run: ticket-print parcels}
