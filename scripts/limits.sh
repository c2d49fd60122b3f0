#!/usr/bin/env bash
# Builds each large input of qualification/internal/inputs at its full size, one process at a
# time, under a cap on memory and processor time. An argument picks some by pattern.
set -euo pipefail
cd "$(dirname "$0")/../qualification/internal/inputs"

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
go test -c -o "$scratch/test" .

names=(TestAFileOf50MB TestManyFiles TestADeepManifestCostsOnlyItself)
for sample in testdata/*.txtar; do
    [[ $sample == *vue* || $sample == *svelte* || $sample == *astro* ]] && continue # their code is TypeScript's
    names+=({TestDeepNesting,TestAClassWithManyMembers,TestALongChain}/"$(basename "$sample" .txtar)")
done

status=0
for name in "${names[@]}"; do
    [[ $name =~ ${1:-.} ]] || continue
    TIMEFORMAT="$name: %U s of user time"
    time (
        ulimit -d $((4 << 20)) -t 300
        COMPASS_SOAK=1 "$scratch/test" -test.parallel 1 -test.timeout 0 -test.run "^${name/\//\$/^}\$" >"$scratch/log" 2>&1
    ) || {
        status=1
        head -20 "$scratch/log"
    }
done
exit "$status"
