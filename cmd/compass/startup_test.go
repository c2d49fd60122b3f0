package main

import (
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"strconv"
	"testing"
)

// Every command pays for every package's initialisers, so a language or a layer prepares itself on first use.
func TestNoPackageDoesItsWorkAtStart(t *testing.T) {
	t.Parallel()
	const mostAllocations = 200 // a few small tables; a grammar, a prelude or a handful of patterns takes more
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$")
	command.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, trace)
	}
	ours := regexp.MustCompile(`(?m)^init \S+/compass/(\S+) .* (\d+) allocs$`).FindAllStringSubmatch(string(trace), -1)
	if len(ours) == 0 {
		t.Fatalf("no package of ours is in the trace:\n%s", trace)
	}
	for _, match := range ours {
		if allocations, _ := strconv.Atoi(match[2]); allocations > mostAllocations {
			t.Errorf("%s makes %d allocations at start; use sync.OnceValue or package lazy", match[1], allocations)
		}
	}
}

// Each of these adds many megabytes to the program, and time to every build and every start.
func TestNoHeavyModuleIsLinked(t *testing.T) {
	t.Parallel()
	info, ok := debug.ReadBuildInfo()
	if !ok || len(info.Deps) == 0 {
		t.Fatal("the program does not list its modules")
	}
	heavy := regexp.MustCompile(`^(google\.golang\.org/(grpc|api|genai)|github\.com/(openai|anthropics)/.*)$`)
	for _, module := range info.Deps {
		if heavy.MatchString(module.Path) {
			t.Errorf("%s is linked; `go mod why -m` says through what", module.Path)
		}
	}
}
