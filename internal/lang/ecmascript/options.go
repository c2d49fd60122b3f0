package ecmascript

// This file reads the options of the auto-import tools, as package lower notes them.

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/eval"
)

// options is a JSON object. A value that only running the code would tell is nil.
type options map[string]any

func optionsOf(value any) options {
	object, _ := value.(map[string]any)
	return object
}

func (o options) text(key string) string {
	text, _ := o[key].(string)
	return text
}

// texts returns a string or a list of them, or the default where the key is absent.
func (o options) texts(key string, otherwise ...string) []string {
	if value, ok := o[key]; ok {
		return textsOf(value)
	}
	return otherwise
}

// noteOptions decodes a note that holds options.
func noteOptions(note eval.Symbol) options {
	var value any
	if json.Unmarshal([]byte(note.Unit.Facts.Text(note.Unit.Facts.Expr(note.Decl().Type))), &value) != nil {
		return nil
	}
	return optionsOf(value)
}

// textsOf returns the strings of a value that is one, or a list.
func textsOf(value any) (texts []string) {
	for _, item := range itemsOf(value) {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// itemsOf returns those of a list, or else the value alone.
func itemsOf(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

// optionPath places a path or a glob from a tool's options. The aliases ~ and @ stand
// for source, and a relative path starts at base.
func optionPath(config *eval.Unit, root, source, base, written string) string {
	if rest, isNegated := strings.CutPrefix(written, "!"); isNegated {
		return "!" + optionPath(config, root, source, base, rest)
	}
	switch first, rest, _ := strings.Cut(written, "/"); first + "/" {
	case lower.InFolder:
		return path.Join(path.Dir(config.Path), rest)
	case lower.InProject, "@@/":
		return path.Join(root, rest)
	case "~/", "@/":
		return path.Join(source, rest)
	}
	return path.Join(base, written)
}

// folderGlobs returns the globs for a list of folders, files and globs whose exports are imported.
func folderGlobs(dirs any, place func(string) string) (globs []string) {
	for _, item := range itemsOf(dirs) {
		for _, written := range append(textsOf(item), optionsOf(item).texts("glob")...) {
			globs = append(globs, place(written), path.Join(place(written), "*"))
		}
	}
	return globs
}

// scanner returns whether a module is among those that some globs select.
func scanner(globs []string) func(file string) bool {
	return func(file string) bool { return !isComponent(file) && isSelected(globs, file) }
}

// isSelected reports whether a glob matches a file, and none that starts with '!' does.
func isSelected(globs []string, file string) (selected bool) {
	for _, glob := range globs {
		glob, isNegated := strings.CutPrefix(glob, "!")
		if doublestar.MatchUnvalidated(withoutGroups(glob), file) {
			if isNegated {
				return false
			}
			selected = true
		}
	}
	return selected
}

// asSpecifier turns a path that a config file computed into one that is relative to that file.
func asSpecifier(written string) string {
	for _, start := range [...]string{lower.InFolder, lower.InProject} {
		if rest, ok := strings.CutPrefix(written, start); ok {
			return "./" + rest
		}
	}
	return written
}
