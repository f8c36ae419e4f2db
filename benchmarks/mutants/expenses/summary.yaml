name: The summary follows a removal
launch: [/usr/bin/python3, expenses.py]
steps:
  - click: Airport taxi
  - click: the Remove button
  - wait: Airport taxi is no longer in the list
  - click: the Summary tab
  - expect: Travel shows $48.00
  - expect: Total spent is $135.00
  - expect: Remaining is $115.00
  - expect: The largest expense is Team lunch
