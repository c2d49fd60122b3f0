package rust_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/rust"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestCases(t *testing.T) { casetest.Run(t, "testdata") }

func TestMacros(t *testing.T) { casetest.Run(t, "testdata/macros") }

func TestVersion(t *testing.T) { casetest.GuardVersion(t, "testdata", rust.Languages()...) }

func FuzzExtract(f *testing.F) { casetest.FuzzExtract(f, "testdata", rust.Languages()[0]) }

func TestEditsResolveOnlyTheFilesThatAsked(t *testing.T) {
	t.Parallel()
	p := casetest.NewProject(t)
	const manifest = "[package]\nname = \"m\"\nedition = \"2021\"\n[dependencies]\nfar = \"1\"\n"
	const disk = "pub struct Disk;\nimpl Disk { pub fn flush(&self) {} }\n"
	p.Write("Cargo.toml", manifest)
	p.Write("src/lib.rs", "mod disk;\nmod flushes;\nmod closes;\nmod more;\n")
	p.Write("src/disk.rs", disk)
	p.Write("src/more.rs", "")
	p.Write("src/flushes.rs", "fn flushes(d: crate::disk::Disk) { d.flush(); far::go(); }\n")
	p.Write("src/closes.rs", "fn closes(d: crate::disk::Disk) { d.close(); }\n")
	p.Update()
	for _, step := range []struct {
		name, path, text string
		parsed, resolved int
	}{
		{"a body", "src/disk.rs", strings.Replace(disk, "{}", "{ let f = || 1; }", 1), 1, 1},
		{"an impl above", "src/disk.rs", "impl Clone for Disk {}\n" + disk, 1, 1},
		{"a signature", "src/disk.rs", strings.Replace(disk, "{}", "-> u8 { 1 }", 1), 1, 2},
		{"a method in another file", "src/more.rs", "impl crate::disk::Disk { pub fn close(&self) {} }\n", 1, 2},
		{"a version", "Cargo.toml", strings.Replace(manifest, `"1"`, `"2"`, 1), 0, 0},
		{"another dependency", "Cargo.toml", manifest + "near = \"1\"\n", 0, 0},
	} {
		p.Write(step.path, step.text)
		stages := p.MatchClean(step.name).Receipt.Stages
		if parsed, resolved := stages[engine.StageExtract].Computed, stages[engine.StageResolve].Computed; parsed != step.parsed || resolved != step.resolved {
			t.Errorf("%s: parsed %d files and resolved %d, want %d and %d", step.name, parsed, resolved, step.parsed, step.resolved)
		}
	}
}

func TestAnImportDoesNotWalkAChainOfReexports(t *testing.T) {
	t.Parallel()
	const length = 100
	p, root := casetest.NewProject(t), "mod m0;\n"
	p.Write("m0.rs", "pub mod inner {}\n")
	for i := 1; i <= length; i++ {
		root += fmt.Sprintf("mod m%d;\n", i)
		p.Write(fmt.Sprintf("m%d.rs", i), fmt.Sprintf("pub use crate::m%d::inner;\n", i-1))
	}
	p.Write("lib.rs", root)
	p.Update()
	for _, link := range []string{`"source":"m5.rs","target":"m0.rs"`, `"source":"m100.rs","target":"m99.rs"`} {
		if !strings.Contains(p.Published()[graphdoc.GraphName], link) {
			t.Errorf("no link has %s", link)
		}
	}
	p.Write("m0.rs", "pub fn inner() {}\n")
	// Only the files within 32 re-exports of the end have read it.
	if resolved := p.MatchClean("the chain's end").Receipt.Stages[engine.StageResolve].Computed; resolved > length/2 {
		t.Errorf("%d files had read to the end of the chain", resolved)
	}
}
