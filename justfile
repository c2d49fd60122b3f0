# List the recipes.
default:
    @just --list

# Build bin/compass.
build:
    go build -o bin/compass ./cmd/compass

# Run the tests, with any extra flags for `go test`.
test *flags:
    go test {{ flags }} ./...

# Check formatting, then run go vet, golangci-lint, eslint and tsc.
lint:
    @unformatted="$(gofmt -l .)"; test -z "$unformatted" || { echo "gofmt -w would change:"; echo "$unformatted"; exit 1; }
    go vet ./...
    golangci-lint run ./...
    npm --prefix tools ci --no-audit --no-fund
    npm --prefix tools run --silent lint

# Run the Go benchmarks whose names match a pattern.
bench pattern=".":
    go test -run '^$' -bench {{ quote(pattern) }} -benchmem ./...

# Score the pinned projects that match a pattern against their compilers.
accuracy pattern="." *flags: build
    bash qualification/accuracy/score-corpora.sh bin/compass {{ quote(pattern) }} {{ flags }}

# Time a project's graph.html in Chromium: loading, a search, opening a match.
bench-viewer path=".": build
    bin/compass update {{ quote(path) }} --out bin/viewer-out
    COMPASS_VIEWER_PAGE="$PWD/bin/viewer-out/graph.html" go test -run '^$' -bench Interactive -benchtime 5x ./output/internal/viewer
