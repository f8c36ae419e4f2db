files:
  - order.yaml
timeout: 20000
specTimeout: 110000
retries: 0
bail: 2
maxTokens: 1000
mode: auto-healing
grep: order
grepInvert: draft
tags: [orders, smoke]
reporters:
  - jsonl
  - junit:out/junit.xml
  - {name: html, output: out/report.html}
workers: 2
headless: true
trace: out/trace
input: polite
allowApps: [stockroom, python3]
denyApps: [Mail]
readOnly: false
judge: local
artifacts:
  dir: out/artifacts
  screenshot: on-failure
  trace: on-failure
profile: ci
channel: msedge
cdp: 9223
timing: false
server: npm start
