# List the recipes.
default:
    @just --list

# Build bin/compass.
build:
    go build -o bin/compass ./cmd/compass

# Run the tests, with any extra flags for `go test`.
test *flags:
    go test {{ flags }} ./...

# Check formatting, then run go vet and golangci-lint.
lint:
    @unformatted="$(gofmt -l .)"; test -z "$unformatted" || { echo "gofmt -w would change:"; echo "$unformatted"; exit 1; }
    go vet ./...
    golangci-lint run ./...

# Run the Go benchmarks whose names match a pattern.
bench pattern=".":
    go test -run '^$' -bench {{ quote(pattern) }} -benchmem ./...

# Score the pinned projects that match a pattern against their compilers.
accuracy pattern="." *flags: build
    bash qualification/accuracy/score-corpora.sh bin/compass {{ quote(pattern) }} {{ flags }}
