package all_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestNoLimitIsSilent(t *testing.T) {
	t.Parallel()
	for want, archive := range map[string]string{
		"200 declarations that one site may mean": casetest.Repeat("-- a.cpp --\n«struct T{i} {}; void f(T{i}) {}\n» template <class U> void g(U u) { f(u); }\n", 201),
		"16 definitions of one macro":             casetest.Repeat("-- a.c --\n«#if __has_feature(x{i})\n#define RUN() f{i}()\n#endif\n» void g(void) { RUN(); }\n", 17),
		"8 equally near files":                    casetest.Repeat("-- a.c --\n#include \"b.h\"\n«-- p{i}/b.h --\n»", 9),
		"256 files that add to one class":         casetest.Repeat("-- lib/a.rb --\nclass Big\n def run = @part.go\nend\n«-- lib/a{i}.rb --\nclass Big\n def m{i} = @part = Big.new\nend\n»", 257),
		"32 re-exports":                           casetest.Repeat("-- src/lib.rs --\nuse first::m::f;\nmod first «{ pub use crate::a{i}::m; }\nmod a{i} »{ pub mod m { pub fn f() {} } }\n", 33),
	} {
		p := casetest.NewProject(t)
		p.WriteArchive(archive)
		found := p.Update().Diagnostics
		if !slices.ContainsFunc(found, func(d engine.Diagnostic) bool { return strings.Contains(d.Message, want) }) {
			t.Errorf("got %v, want %q", found, want)
		}
	}
}
