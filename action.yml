name: pooltidy
description: Finds thread-pool misuse in C++, annotates the change, and uploads the findings to code scanning.
branding:
  icon: git-merge
  color: red

inputs:
  build:
    description: The compile database or its folder. By default it is sought nearby.
    default: ''
  baseline:
    description: A file of accepted findings and sites, from 'pooltidy check --write-baseline'.
    default: ''
  strict:
    description: Whether an undecided site fails the job too.
    default: 'false'
  since:
    description: Report only what has changed since this revision, which the checkout must hold.
    default: ''
  args:
    description: More arguments for 'pooltidy check', parted by spaces or line ends.
    default: ''
  working-directory:
    description: Where the command runs.
    default: .
  upload-sarif:
    description: "Whether to upload to code scanning, which needs the permission 'security-events: write'."
    default: 'true'
  category:
    description: Tells this check's results and cache from those of another in the same repository.
    default: pooltidy

outputs:
  status:
    description: The command's exit status. 0 is clean, 1 findings, and 2 an incomplete analysis.
    value: ${{ steps.check.outputs.status }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.check.outputs.sarif }}
  html:
    description: The path of the HTML report.
    value: ${{ steps.check.outputs.html }}

runs:
  using: composite
  steps:
    - name: Install pooltidy
      id: install
      shell: bash
      run: |
        version=$(<"$GITHUB_ACTION_PATH/runtime/version.txt")
        python3 -m venv "$RUNNER_TEMP/pooltidy"
        "$RUNNER_TEMP/pooltidy/bin/pip" install --quiet --only-binary :all: "pooltidy==$version"
        echo "version=$version" >>"$GITHUB_OUTPUT"

    - name: Restore the cache
      id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/pooltidy-cache
        key: pooltidy-${{ steps.install.outputs.version }}-${{ inputs.category }}-${{ github.sha }}
        restore-keys: pooltidy-${{ steps.install.outputs.version }}-${{ inputs.category }}-

    # This step succeeds, so that a failed check is cached and uploaded too.
    - name: Check
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BUILD: ${{ inputs.build }}
        BASELINE: ${{ inputs.baseline }}
        STRICT: ${{ inputs.strict }}
        SINCE: ${{ inputs.since }}
        ARGS: ${{ inputs.args }}
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/pooltidy-reports.XXXXXX")
        read -rd '' -a more <<<"$ARGS" || true
        status=0
        "$RUNNER_TEMP/pooltidy/bin/pooltidy" check --format github --cache-dir "$RUNNER_TEMP/pooltidy-cache" \
          --output "sarif=$reports/pooltidy.sarif" --output "html=$reports/pooltidy.html" "--strict=${STRICT:-false}" \
          ${BUILD:+-p "$BUILD"} ${BASELINE:+--baseline "$BASELINE"} ${SINCE:+--since "$SINCE"} "${more[@]}" || status=$?
        echo "status=$status" >>"$GITHUB_OUTPUT"
        for format in sarif html; do
          [[ ! -f $reports/pooltidy.$format ]] || echo "$format=$reports/pooltidy.$format" >>"$GITHUB_OUTPUT"
        done

    - name: Save the cache
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/pooltidy-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Upload to code scanning
      if: inputs.upload-sarif == 'true' && steps.check.outputs.sarif != ''
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif }}
        category: ${{ inputs.category }}

    - name: Give the verdict
      shell: bash
      env:
        STATUS: ${{ steps.check.outputs.status }}
      run: exit "$STATUS"
