name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions: {}

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  conformance:
    name: Conformance on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    permissions:
      contents: read
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - uses: astral-sh/setup-uv@c771a70e6277c0a99b617c7a806ffedaca235ff9 # v9.0.0
        with:
          activate-environment: true
      - name: Install the wheel, with nothing built from source
        run: |
          uv build --wheel
          uv pip install --only-binary :all: dist/*.whl
          deskhand --version
      - name: Install the tests' tools and Qt
        run: uv pip install --only-binary ":all:" --group dev PyQt5
      - name: Show what the doctor finds
        continue-on-error: true
        run: deskhand doctor
      - name: Drive the system's own editor
        run: deskhand doctor --self-test --input takeover
      - name: Run the conformance suite on the runner's desktop
        if: ${{ !cancelled() }}
        run: pytest tests/conformance --target native --junitxml conformance.xml
      - name: Test the Windows driver's own parts
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        run: pytest --confcutdir tests/drivers/windows tests/drivers/windows
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4
        if: ${{ !cancelled() }}
        with:
          name: conformance-${{ matrix.os }}
          path: |
            conformance.xml
            deskhand-self-test.json
