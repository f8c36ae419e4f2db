name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Linux
    runs-on: ubuntu-24.04
    # The tests' apps are Debian 12's, and Ubuntu has Chromium only as a snap.
    container:
      image: debian:12 # zizmor: ignore[unpinned-images] its packages move with apt anyway
      options: --init --shm-size 1g
    timeout-minutes: 40
    permissions:
      contents: read
    steps:
      - name: Install git and Python
        run: apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git python3
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: scripts/test

  desktops:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: GNOME on Debian 12, image: "debian:12", run: scripts/test-gnome}
          - {name: X11 and sway on Debian 13, image: "debian:13", run: scripts/test-matrix}
          - {name: GNOME on Debian 13, image: "debian:13", run: scripts/test-gnome}
          - {name: KDE on Debian 13, image: "debian:13", run: scripts/test-kde}
    runs-on: ubuntu-24.04
    container:
      image: ${{ matrix.image }} # zizmor: ignore[unpinned-images] its packages move with apt anyway
      options: --init --shm-size 1g
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - name: Install git and Python
        run: apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git python3
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Run the tests
        env:
          SCRIPT: ${{ matrix.run }}
          IMAGE: ${{ matrix.image }}
        run: |
          [ "$IMAGE" = debian:12 ] || export DESKHAND_TEST_QT=6 DESKHAND_TEST_ROOT=1
          mkdir -p -m 1777 /tmp/.X11-unix
          "$SCRIPT"
