package codeindex

import (
	"maps"
	"os"
	"strings"
	"testing"
)

func TestMigrate(t *testing.T) {
	p := newProject(t, lonePackage+"-- README.md --\nThe word codegraph/x stays in this sentence.\n")
	want := p.publish()
	want["note.md"] = "See [[codeindex/kit]], [it](../codeindex/kit.md) and the codegraph.\n"
	makeLegacy := func() {
		for name, text := range want {
			p.write(legacyFolder+"/"+name, strings.ReplaceAll(text, collection, legacyCollection))
		}
	}
	makeLegacy()
	_, err := Migrate(p.root)
	p.wantStop(err, "neither was touched")

	// Each case is the disk after an interruption at one step.
	rename := func(from, to string) { p.check(os.Rename(p.path(from), p.path(to))) }
	stageAll := func() {
		root, err := os.OpenRoot(p.root)
		p.check(err)
		p.check(stage(root, new(Migration)))
		p.check(root.Close())
	}
	for step, interrupt := range []func(){
		func() {},
		func() { p.write(stagedFolder+"/kit.md", "torn") },
		func() { stageAll(); rename(legacyFolder, retiredFolder) },
		func() { stageAll(); rename(legacyFolder, retiredFolder); rename(stagedFolder, PagesFolder) },
	} {
		p.check(os.RemoveAll(p.path("knowledge")))
		p.write(batchFile, "{}")
		makeLegacy()
		interrupt()
		_, err := p.index().Build(t.Context())
		p.wantStop(err, "migrate")
		_, err = Migrate(p.root)
		if p.check(err); !maps.Equal(p.files(PagesFolder), want) || len(p.files("knowledge")) != len(want) ||
			p.files(stateFolder)["batch.json"] != "" || len(p.files(CandidatesFolder)) > 0 {
			t.Errorf("step %d: %q", step, p.files("knowledge"))
		}
	}
	if result, err := Migrate(p.root); err != nil || result.Status != "nothing-to-migrate" {
		t.Errorf("again: %+v, %v", result, err)
	}
	_, err = p.index().Verify(t.Context())
	if p.check(err); p.build().Pending > 0 {
		t.Error("the decisions were lost")
	}
}
