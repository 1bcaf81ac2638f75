name: popcheck gate
description: Builds popcheck, caches it, and runs the checks of a gate file.
inputs:
  file:
    description: The gate file.
    default: popcheck.toml
  options:
    description: More options of 'popcheck gate'. Quotes keep a word together, and nothing is expanded.
    default: ""
runs:
  using: composite
  steps:
    - id: build
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/gate-action" key >> "$GITHUB_OUTPUT"'
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.build.outputs.folder }}
        key: ${{ steps.build.outputs.key }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/gate-action" build'
    # Before the gate, since a job that fails saves no cache at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.build.outputs.folder }}
        key: ${{ steps.build.outputs.key }}
    - shell: bash
      env:
        POPCHECK_FILE: ${{ inputs.file }}
        POPCHECK_OPTIONS: ${{ inputs.options }}
      run: '"$GITHUB_ACTION_PATH/scripts/gate-action" run'
