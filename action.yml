name: Skillgauge
description: Lints a repository's skills, checks their routing, and runs the benchmarks that a change can reach.
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: The folders, skills or benchmark files to check, one on each line. By default, the whole working directory.
    default: ""
  against:
    description: >-
      The git ref to compare with, or "none" to run every benchmark. By default, a pull request's target branch, or the
      commit before a push. Other events run every benchmark.
    default: ""
  budget:
    description: The spending cap for the whole check, in US dollars.
    default: "5"
  fresh:
    description: With "true", no call is replayed and no stored baseline is reused.
    default: "false"
  working-directory:
    description: The folder that holds skillgauge.yaml, skills and benchmarks.
    default: .
  cache:
    description: With "false", the data folder is not kept between jobs.
    default: "true"

outputs:
  exit-code:
    description: 0 if the check passed, 1 if it failed, and 2 if some of it could not run.
    value: ${{ steps.check.outputs.exit-code }}
  junit:
    description: The path of the JUnit report.
    value: ${{ steps.check.outputs.junit }}
  markdown:
    description: The path of the Markdown report, which is also the job's summary.
    value: ${{ steps.check.outputs.markdown }}

# Inputs and event data reach the scripts through `env` alone, so the shell never reads them as code.
runs:
  using: composite
  steps:
    - name: Build Skillgauge
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if ! node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(major * 100 + minor >= 2019 ? 0 : 1)'; then
          echo "::error::Skillgauge needs Node 20.19 or newer. Add actions/setup-node before this step."
          exit 2
        fi
        if [ ! -f dist/skillgauge.js ]; then
          npm ci --ignore-scripts --include=dev --no-audit --no-fund
          npm run build:cli
        fi

    - name: Set up the sandbox
      if: runner.os == 'Linux'
      shell: bash
      run: |
        as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi; }
        # Only benchmarks whose trials have a folder need it, and those say so themselves if it is missing.
        if ! command -v bwrap > /dev/null; then
          { as_root apt-get update -qq && as_root apt-get install -y -qq bubblewrap; } ||
            echo "::warning::bubblewrap could not be installed, so trials with a folder cannot run."
        fi
        # Ubuntu 24.04 forbids the user namespaces that bubblewrap needs. A runner of your own keeps its kernel settings.
        restriction=kernel.apparmor_restrict_unprivileged_userns
        if [ "${RUNNER_ENVIRONMENT:-}" = github-hosted ] && [ "$(sysctl -n "$restriction" 2> /dev/null)" = 1 ]; then
          as_root sysctl -q -w "$restriction=0" || echo "::warning::User namespaces are off, so trials with a folder cannot run."
        fi

    - name: Find the commit to compare with
      id: base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        AGAINST: ${{ inputs.against }}
        BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        ref=$AGAINST
        if [ -z "$ref" ]; then
          if [ -n "${GITHUB_BASE_REF:-}" ]; then ref=origin/$GITHUB_BASE_REF
          elif [[ $BEFORE =~ [^0] ]]; then ref=$BEFORE
          # The first push of a branch has only zeros before it.
          elif [ -n "$BEFORE" ] && [ "$GITHUB_REF_NAME" != "$DEFAULT_BRANCH" ]; then ref=origin/$DEFAULT_BRANCH
          fi
        fi
        if [ -z "$ref" ] || [ "$ref" = none ]; then exit 0; fi
        if [[ $ref == *[$'\r\n':]* ]]; then echo "::error::The input 'against' is not a git ref."; exit 2; fi

        commit() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }
        is_shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }
        fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$1" -- origin "${@:2}"; }
        depth=--no-auto-gc
        if is_shallow; then
          depth=--depth=100
          fetch "$depth" "$(commit HEAD)" || true
        fi
        branch=${ref#origin/}
        if commit "$ref" > /dev/null; then :
        elif commit "origin/$branch" > /dev/null; then ref=origin/$branch
        elif fetch "$depth" "+refs/heads/$branch:refs/remotes/origin/$branch" 2> /dev/null; then ref=origin/$branch
        elif fetch "$depth" "$ref"; then ref=$(commit FETCH_HEAD)
        elif [ "$ref" = "$BEFORE" ]; then
          echo "::warning::The commit before this push is gone, so every benchmark runs."
          exit 0
        fi
        if is_shallow && tip=$(commit "$ref") && ! git merge-base HEAD "$tip" > /dev/null; then
          fetch --unshallow "$(commit HEAD)" "$tip" || true
        fi
        echo "ref=$ref" >> "$GITHUB_OUTPUT"

    - name: Name the cache
      id: data
      shell: bash
      env:
        SCOPE: ${{ inputs.working-directory }} ${{ inputs.paths }}
      run: |
        # Another database layout or Postgres release starts an empty folder. So does each month, which bounds its size.
        id=$(cd "$GITHUB_ACTION_PATH" && { cat drizzle/meta/_journal.json package-lock.json; echo "$SCOPE"; } | git hash-object --stdin)
        prefix=skillgauge-$RUNNER_OS-$RUNNER_ARCH-${id:0:12}-$(date -u +%Y%m)-
        {
          echo "folder=$RUNNER_TEMP/skillgauge-${id:0:12}"
          echo "prefix=$prefix"
          echo "key=$prefix$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT-$RANDOM"
        } >> "$GITHUB_OUTPUT"

    - name: Restore the data folder
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.data.outputs.folder }}
        key: ${{ steps.data.outputs.key }}
        restore-keys: ${{ steps.data.outputs.prefix }}

    - name: Check
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SKILLGAUGE_HOME: ${{ steps.data.outputs.folder }}
        # The job's own tests may have a database, which is not Skillgauge's to write to.
        DATABASE_URL: ""
        REDIS_URL: ""
        CHECK_AGAINST: ${{ steps.base.outputs.ref }}
        CHECK_BUDGET: ${{ inputs.budget }}
        CHECK_FRESH: ${{ inputs.fresh }}
        CHECK_PATHS: ${{ inputs.paths }}
      run: |
        skillgauge() { node "$GITHUB_ACTION_PATH/dist/skillgauge.js" "$@"; }
        if [ -d "$SKILLGAUGE_HOME" ] && ! skillgauge --workspace "$SKILLGAUGE_HOME" runs list > /dev/null 2>&1; then
          echo "::warning::The cached data folder does not open, so this check starts with an empty one."
          rm -rf "$SKILLGAUGE_HOME"
        fi

        reports=$(mktemp -d "$RUNNER_TEMP/skillgauge-reports.XXXXXX")
        args=(--junit "$reports/junit.xml" --markdown "$reports/summary.md")
        if [ -n "$CHECK_AGAINST" ]; then args+=("--against=$CHECK_AGAINST"); fi
        if [ -n "$CHECK_BUDGET" ]; then args+=("--budget=$CHECK_BUDGET"); fi
        if [ "$CHECK_FRESH" = true ]; then args+=(--fresh); fi
        args+=(--)
        while IFS= read -r path; do
          if [ -n "${path%$'\r'}" ]; then args+=("${path%$'\r'}"); fi
        done <<< "$CHECK_PATHS"

        # The report quotes prompts and replies, which the runner must not take for its own commands.
        token=$(node -p 'crypto.randomUUID()')
        echo "::stop-commands::$token"
        code=0
        skillgauge check "${args[@]}" 2>&1 || code=$?
        echo "::$token::"

        if [ -f "$reports/summary.md" ]; then cat "$reports/summary.md" >> "$GITHUB_STEP_SUMMARY"; fi
        {
          echo "exit-code=$code"
          echo "junit=$reports/junit.xml"
          echo "markdown=$reports/summary.md"
        } >> "$GITHUB_OUTPUT"

    - name: Wait for the database to stop
      id: stopped
      if: inputs.cache == 'true'
      shell: bash
      env:
        FOLDER: ${{ steps.data.outputs.folder }}/postgres
      run: |
        # Postgres stays up for a few seconds after its last command, and a copy of a running server may not open.
        if [ ! -d "$FOLDER/server/data" ]; then exit 0; fi
        for _ in $(seq 300); do
          if [ ! -e "$FOLDER/server/data/postmaster.pid" ] && ! compgen -G "$FOLDER/skillgauge-postgres-*" > /dev/null; then
            echo "done=true" >> "$GITHUB_OUTPUT"
            exit 0
          fi
          sleep 0.2
        done
        echo "::warning::The database is still running, so the data folder is not cached."

    - name: Save the data folder
      if: steps.stopped.outputs.done == 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.data.outputs.folder }}
        key: ${{ steps.data.outputs.key }}

    # Last, so that a check which fails has still saved what it paid for.
    - name: Report the result
      shell: bash
      env:
        CODE: ${{ steps.check.outputs.exit-code }}
      run: |
        if [ "$CODE" = 1 ]; then echo "::error::The skills failed their check. The job's summary says why."
        elif [ "$CODE" != 0 ]; then echo "::error::The check could not run in full. The job's summary says why."
        fi
        exit "$CODE"
