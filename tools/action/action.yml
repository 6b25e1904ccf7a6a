name: warp-tidy
description: Lints CUDA kernels, and annotates the pull request with the findings.

inputs:
  package:
    description: The URL or path of warp-tidy's tarball. Without it, warp-tidy must be on the PATH.
  sha256:
    description: The tarball's checksum. Required with a URL.
  build-dir:
    description: The folder with compile_commands.json.
  args:
    description: More options, files and folders, one to a line.
  shard:
    description: I/N. Writes that part to warp-tidy-shard-I.json, for a later merge to judge.
  merge:
    description: A folder of shards' reports, to judge in place of the sources.
  sarif:
    description: Where to write a SARIF report too.
  compare:
    description: >-
      Writes to the job's summary how the predicted times have changed. Either `base`, for the
      pull request's base commit, or the path of an older JSON report.
  cache:
    description: Whether to keep warp-tidy's cache from run to run.
    default: 'true'

# Inputs reach the shell only as variables, so none can become a command.
runs:
  using: composite
  steps:
    - id: install
      name: Install warp-tidy
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/install.sh"
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_CACHE: ${{ inputs.cache }}

    - id: restore
      if: inputs.cache == 'true' && inputs.merge == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.install.outputs.cache }}
        key: warp-tidy-${{ github.job }}-${{ strategy.job-index }}-${{ github.sha }}
        restore-keys: warp-tidy-${{ github.job }}-${{ strategy.job-index }}-

    - id: base
      if: inputs.compare == 'base' && github.event_name == 'pull_request'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.install.outputs.times }}
        key: kernel-times-${{ github.job }}-${{ strategy.job-index }}-${{ github.event.pull_request.base.sha }}

    - id: run
      name: Run warp-tidy
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/run.sh"
      env:
        INPUT_BUILD_DIR: ${{ inputs.build-dir }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_COMPARE: ${{ inputs.compare }}
        HAS_BASE: ${{ steps.base.outputs.cache-hit }}
        TIMES: ${{ steps.install.outputs.times }}

    - if: >-
        !cancelled() && steps.install.outputs.save == 'true' &&
        steps.run.outputs.keep == 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.install.outputs.times }}
        key: kernel-times-${{ github.job }}-${{ strategy.job-index }}-${{ github.sha }}

    # After a failure too, which is when the next run comes soonest.
    - if: >-
        !cancelled() && steps.install.outputs.save == 'true' &&
        steps.restore.outcome == 'success' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.install.outputs.cache }}
        key: ${{ steps.restore.outputs.cache-primary-key }}
