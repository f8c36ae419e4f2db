name: Run Deskhand specs
description: Installs Deskhand and a private desktop, and runs one shard of a suite.

inputs:
  paths:
    description: The specs' files or folders, one on each line.
    required: true
  shard:
    description: Which part of the suite to run, as I/N.
    default: 1/1
  mode:
    description: How lock files are used.
    default: no-judge
  results:
    description: The folder for the shard's file.
    default: deskhand-shards

runs:
  using: composite
  steps:
    - uses: astral-sh/setup-uv@c771a70e6277c0a99b617c7a806ffedaca235ff9 # v9.0.0
    - name: Install Deskhand and a private desktop
      shell: bash
      run: |
        sudo apt-get update -qq
        sudo apt-get install -qq -y xvfb dbus at-spi2-core openbox
        uv tool install "$(realpath "$GITHUB_ACTION_PATH/../../..")[ocr]"
    - name: Run the specs
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        SHARD: ${{ inputs.shard }}
        MODE: ${{ inputs.mode }}
        RESULTS: ${{ inputs.results }}
      run: |
        mapfile -t paths < <(grep . <<< "$PATHS")
        deskhand run "${paths[@]}" --headless --shard "$SHARD" --mode "$MODE" \
          --reporter text --reporter "shard:$RESULTS/${SHARD%/*}.shard"
