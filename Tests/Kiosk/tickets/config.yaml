devices: {screen: {kind: touchscreen, access: filter}}
buttons:
  buy: {control: buy TICKETS, until_gone: 30s}
  taps: {region: anywhere}
