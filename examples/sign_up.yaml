# Chromium. The steps of the include serve any spec that needs them.
name: The sign-up page takes an order
launch: [chromium, sign_up.html]
tags: [chromium]
env:
  customer: Ada Lovelace
steps:
  - include: flows/customer.yaml
  - select: {target: the Plan drop-down, value: Team}
  - check: I agree to the terms
  - click: the Sign up button
  - expect:
      - The text "Welcome, ${env.customer}" is shown
      - The Plan drop-down shows "Team"
