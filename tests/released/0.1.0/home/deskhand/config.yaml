files: [mine/*.yaml]
timeout: 9000
specTimeout: 90000
retries: 2
bail: true
maxTokens: 50000
mode: judge
grep: mine
grepInvert: slow
tags: nightly
reporters: [text]
workers: 3
headless: no
trace: off
input: takeover
allowApps: [stockroom, KeePassXC]
denyApps: Terminal
readOnly: false
judge: jev
artifacts: {dir: shots, screenshot: always, trace: off}
profile: work
channel: chrome
cdp: 9222
timing: true
server: {port: 3000}
