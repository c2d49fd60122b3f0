package check

// This file looks for reasons to keep quiet about a site that seems to dangle.
// It may go by mere text and by names, which are no evidence for a link, because
// all that it can do is withhold a finding. It runs only when there is one.

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/diff"
	"github.com/compass-graph/compass/internal/eval"
)

func (j *judge) inDoubt(file string, site *eval.Site, lost []string) bool {
	return j.isPartial(file) || j.isGuarded(file, site) ||
		site.Outcome == eval.Elsewhere && j.isProvided(file, site) ||
		slices.ContainsFunc(lost, func(target string) bool {
			return j.once(doubt{"unseen", target}, j.mayBeUnseen) ||
				site.Outcome == eval.Undeclared && j.once(doubt{"supplied", target}, j.mayBeSupplied)
		})
}

// A doubt is a question whose answer is the same for every site.
type doubt struct{ question, subject string }

func (j *judge) once(d doubt, answer func(subject string) bool) bool {
	if _, known := j.doubts[d]; !known {
		j.doubts[d] = answer(d.subject)
	}
	return j.doubts[d]
}

func (j *judge) isPartial(file string) bool {
	source := j.After.Source(file)
	return source != nil && source.Partial
}

// text returns a file of the later tree, or else one that is only on disk, or "".
func (j *judge) text(file string) string {
	text, known := j.texts[file]
	if known {
		return text
	}
	var data []byte
	if j.isStored(file) {
		data, _, _ = j.After.Stored.ReadFile(file, maxDoubtedBytes)
	} else if info, err := os.Lstat(j.onDisk(file)); err == nil && info.Mode().IsRegular() && info.Size() <= maxDoubtedBytes {
		data, _ = os.ReadFile(j.onDisk(file))
	}
	j.texts[file] = string(detect.Text(data))
	return j.texts[file]
}

const maxDoubtedBytes = 256 << 20

func (j *judge) onDisk(file string) string {
	return filepath.Join(j.options.Root, filepath.FromSlash(file))
}

func (j *judge) isStored(file string) bool {
	return j.After.Stored != nil && j.After.Stored.At(j.repository.Lead+file) != nil
}

// mayBeUnseen reports whether a target may now be in a file that was not
// understood, not scanned, or not checked out.
func (j *judge) mayBeUnseen(target string) bool {
	file, isPackage := diff.PathOf(target)
	if isPackage {
		return slices.ContainsFunc(j.Before.In(file), func(member string) bool {
			return j.isHidden(member) || len(j.unscannedBeside(member, path.Ext(member))) > 0
		})
	}
	if j.isHidden(file) {
		return true
	}
	old := j.Old[target]
	if old.Kind == "file" {
		stem := strings.TrimSuffix(file, path.Ext(file)) + "."
		return slices.ContainsFunc(j.unscannedBeside(file, otherModules...), func(other string) bool { return strings.HasPrefix(other, stem) })
	}
	if now, _ := diff.PathOf(j.Now(graphdoc.FileID(file))); j.isPartial(now) {
		return true
	}
	unseen := append(j.unscannedBeside(file, path.Ext(file)), slices.DeleteFunc(slices.Clone(j.Paths), func(p string) bool { return !j.isPartial(p) })...)
	return j.anyMatches(unseen, `\b`+regexp.QuoteMeta(old.Name)+`\b`)
}

// otherModules are the extensions of what can be imported, or built into
// something that can, in place of a source of the same name.
var otherModules = []string{".pyx", ".pyd", ".so", ".c", ".cpp", ".rs", ".in", ".vue", ".svelte", ".coffee", ".json", ".node", ".wasm"}

// isHidden reports whether a source of the earlier tree may still exist, although the later one lacks it.
func (j *judge) isHidden(file string) bool {
	if j.After.Source(file) != nil {
		return false
	}
	if stored := j.After.Stored; stored != nil {
		inside := func(submodule string) bool { return strings.HasPrefix(stored.Lead+file, submodule+"/") }
		return j.isStored(file) || slices.ContainsFunc(stored.Unavailable, inside) || j.repository.Ignores(file)
	}
	return j.text(file) != "" || j.repository.Ignores(file) || j.repository.IsSparse(file)
}

// unscannedBeside lists the files of some extensions in a file's folder that are
// no sources of the later tree. One that git merely wasn't told about doesn't
// count: leaving it out of a commit is the very mistake to catch.
func (j *judge) unscannedBeside(file string, extensions ...string) (files []string) {
	folder := path.Dir(file)
	entries, _ := os.ReadDir(j.onDisk(folder)) // the folder may have gone
	var names []string
	for _, entry := range entries {
		names = append(names, path.Join(folder, entry.Name()))
	}
	if stored := j.After.Stored; stored != nil {
		for _, entry := range stored.Below(stored.Lead + strings.TrimPrefix(folder+"/", "./")) {
			names = append(names, entry.Path[len(stored.Lead):])
		}
	}
	for _, name := range names {
		if path.Dir(name) == folder && slices.Contains(extensions, path.Ext(name)) && j.After.Source(name) == nil &&
			(j.After.Stored == nil || j.isStored(name) || j.repository.Ignores(name)) {
			files = append(files, name)
		}
	}
	return files
}

func (j *judge) anyMatches(files []string, pattern string) bool {
	if len(files) == 0 {
		return false
	}
	compiled := regexp.MustCompile(pattern)
	return slices.ContainsFunc(files, func(file string) bool { return compiled.MatchString(j.text(file)) })
}

// edited lists the sources of the later tree whose content is new.
func (j *judge) edited() []string {
	return slices.DeleteFunc(slices.Clone(j.Paths), func(file string) bool {
		before, after := j.Before.Source(file), j.After.Source(file)
		return after == nil || before != nil && before.Facts == after.Facts
	})
}

// mayBeSupplied reports whether a member that its type no longer declares may
// come from a subtype, a mixin or an assignment.
func (j *judge) mayBeSupplied(target string) bool {
	old := j.Old[target]
	if old == nil {
		return true
	}
	for id, n := range j.New {
		if n.Name == old.Name && j.Old[id] == nil {
			return true
		}
	}
	before, _ := j.Links()
	if slices.ContainsFunc(before, func(l *graphdoc.Link) bool {
		return l.Relation == graphdoc.Overrides && l.Target == target && !j.Lost(l.Source)
	}) {
		return true
	}
	name := regexp.QuoteMeta(old.Name)
	return j.anyMatches(j.edited(), `\.`+name+`\s*=[^=]|["']`+name+`["']`)
}

// isProvided reports whether an import that left the tree is answered by the
// platform, by a declared dependency, or by a search path that is set by hand.
func (j *judge) isProvided(file string, site *eval.Site) bool {
	for _, placeholder := range site.Targets {
		ecosystem, name, _ := strings.Cut(strings.TrimPrefix(placeholder, "external:"), "/")
		if ecosystem == "python" || ecosystem == "node" || ecosystem == "bun" || j.once(doubt{"dependency", name}, j.isDependency) {
			return true
		}
	}
	editedMention := func(pattern string) bool { return j.anyMatches(j.edited(), pattern) }
	return len(site.Targets) == 0 || strings.Contains(j.text(file), "sys.path") || j.once(doubt{"edited", `sys\.path\b`}, editedMention)
}

func (j *judge) isDependency(name string) bool {
	// A distribution's name is often its module's, with another case, prefix or separator.
	mention := regexp.MustCompile(`(?i)(^|["'\s]|\bpy|python-)` + strings.ReplaceAll(regexp.QuoteMeta(name), "_", "[-_.]") + `($|[^\w./-])`)
	notDependency := regexp.MustCompile(`^\s*(#|//|"?(name|module|description|packages|py_modules)\b)|"(workspace|file|link):`)
	for _, file := range j.After.Snapshot.Files {
		isRequirements := strings.Contains(file.Path, "requirements") && path.Ext(file.Path) == ".txt"
		if !file.Class.Has(detect.Manifest) && !isRequirements {
			continue
		}
		for line := range strings.Lines(j.text(file.Path)) {
			if mention.MatchString(line) && !notDependency.MatchString(line) {
				return true
			}
		}
	}
	return false
}

// isGuarded reports whether the code expects that the site may fail: it is an
// import under a try, or it is tested for or meant to raise. Blocks are told by indentation.
func (j *judge) isGuarded(file string, site *eval.Site) bool {
	lines := strings.Split(j.text(file), "\n")
	if site.Line < 1 || site.Line > len(lines) {
		return false
	}
	name := regexp.QuoteMeta(site.Name)
	guards := `\b(hasattr|getattr|typeof)\b.*\b` + name + `\b|\b` + name + `\?\.\(|\b(Import|ModuleNotFound|Attribute|Name)Error\b|@ts-(expect-error|ignore)`
	if site.Kind != eval.CallSite {
		guards += `|^\s*try\b`
	}
	guard, handler := regexp.MustCompile(guards), regexp.MustCompile(`^\s*(\}\s*)?(except|catch)\b`)
	at := site.Line - 1
	if guard.MatchString(lines[at]) || at > 0 && strings.Contains(lines[at-1], "@ts-") {
		return true
	}
	for depth := indentation(lines[at]); at > 0 && depth > 0; {
		if at--; strings.TrimSpace(lines[at]) != "" && indentation(lines[at]) < depth {
			if depth = indentation(lines[at]); guard.MatchString(lines[at]) && !handler.MatchString(lines[at]) {
				return true
			}
		}
	}
	return false
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
