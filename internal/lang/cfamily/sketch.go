package cfamily

// This file joins the tabs of an Arduino sketch. Its build makes one source of all the .ino
// files in a folder, the main one first, and includes Arduino.h at its top.

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// These are tagged with paths. A main tab is one that defines setup.
func tabsIn(folder string) eval.Space     { return eval.SpaceOf("c/tabs", folder) }
func mainTabsIn(folder string) eval.Space { return eval.SpaceOf("c/main tabs", folder) }

func isTab(u *eval.Unit) bool { return strings.EqualFold(path.Ext(u.Path), ".ino") }

func offerTab(u *eval.Unit, offers *eval.Offers) {
	offers.Tag(tabsIn(path.Dir(u.Path)), u.Path)
	for i := range u.Facts.Decls {
		if d := &u.Facts.Decls[i]; d.Name == "setup" && d.Kind == facts.Function && d.Parent == facts.Root && !d.Is(declaresOnly) {
			offers.Tag(mainTabsIn(path.Dir(u.Path)), u.Path)
			return
		}
	}
}

// tabsOfSketch lists those of the own file's sketch, in the order of the build.
func tabsOfSketch(e *eval.Evaluator) []string {
	folder := path.Dir(e.Own().Path)
	tabs := e.Tags(tabsIn(folder))
	main := keep(tabs, func(tab string) bool { return stem(tab) == path.Base(folder) })
	if len(main) == 0 {
		main = e.Tags(mainTabsIn(folder))
	}
	if len(main) > 1 {
		return nil // the folder holds several sketches, each of one file
	}
	return slices.Concat(main, tabs)
}
