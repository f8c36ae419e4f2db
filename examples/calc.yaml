# LibreOffice
name: Calc adds up a column
hooks: office_profile.py
launch: [soffice, --calc, --norestore, --nologo, "-env:UserInstallation=${hooks.profile}"]
tags: [libreoffice]
steps:
  - fill: {target: cell A1, value: 12}
  - fill: {target: cell A2, value: 30}
  - fill: {target: cell A3, value: "=SUM(A1:A2)"}
  - expect: Cell A3 is "42"
