package cfamily

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/cfamily/compdb"
	"github.com/compass-graph/compass/internal/lang/cfamily/preproc"
	"github.com/compass-graph/compass/internal/lang/eval"
)

func isManifest(base string) bool { return base == compdb.Name }

// A command is what can move a link in the compiler's arguments. Paths are from the root.
type command struct {
	Folders, QuoteFolders []string `json:",omitempty"`
	Includes, Defines     []string `json:",omitempty"`

	macros map[string]preproc.Macro
	isOwn  bool // rather than borrowed from a neighbour
}

// commandKey is set for each file that is compiled, and for each folder above one.
func commandKey(path string) string { return "c/command/" + path }

// compiledKey is set for each file that is compiled.
func compiledKey(path string) string { return "c/compiled/" + path }

func loadProject(source lang.Manifests) lang.Settings {
	settings := lang.Settings{}
	databases := slices.Concat(compdb.Places(), keep(source.Paths(), func(file string) bool { return !slices.Contains(compdb.Places(), file) }))
	commands := map[string][]byte{}
	for _, file := range databases {
		text, ok := source.Read(file)
		if !ok {
			continue
		}
		entries, err := compdb.Parse(text, path.Dir(file), source.Has)
		if err != nil {
			source.Report(file, compdb.LineOf(err, text), err.Error())
		}
		for _, entry := range entries {
			if commands[entry.File] == nil {
				commands[entry.File], _ = json.Marshal(commandFrom(entry)) // strings always encode
			}
		}
	}
	// A folder takes the command of its shallowest file.
	files := slices.Sorted(maps.Keys(commands))
	slices.SortStableFunc(files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, file := range files {
		settings[compiledKey(file)] = []byte{1}
		for at := file; settings[commandKey(at)] == nil; at = path.Dir(at) {
			settings[commandKey(at)] = commands[file]
		}
	}
	return settings
}

func commandFrom(entry compdb.Entry) (c command) {
	var system []string
	for _, option := range entry.Options {
		switch {
		case option.Flag == compdb.Define:
			c.Defines = append(c.Defines, option.Value)
		case option.Flag == compdb.Undefine:
			c.Defines = slices.DeleteFunc(c.Defines, func(d string) bool { return d == option.Value || strings.HasPrefix(d, option.Value+"=") })
		case !option.InTree:
		case option.Flag == compdb.Folder:
			c.Folders = append(c.Folders, option.Value)
		case option.Flag == compdb.QuoteFolder:
			c.QuoteFolders = append(c.QuoteFolders, option.Value)
		case option.Flag == compdb.Include:
			c.Includes = append(c.Includes, option.Value)
		default:
			system = append(system, option.Value)
		}
	}
	c.Folders = append(c.Folders, system...)
	return c
}

func decodeCommand(value []byte) *command {
	c := &command{macros: map[string]preproc.Macro{}}
	if json.Unmarshal(value, c) != nil {
		return nil
	}
	for _, define := range c.Defines {
		name, body, ok := strings.Cut(define, "=")
		if !ok {
			body = "1"
		}
		for _, m := range preproc.Prepare("#define "+name+" "+body, preproc.C).Macros {
			c.macros[m.Name] = m
		}
	}
	return c
}

// commandOf returns the command of the file that is being resolved. A file that has
// none, as a header has not, borrows that of the nearest file that has.
func commandOf(e *eval.Evaluator) *command {
	return eval.Local(e, func(c *command) {
		for at := e.Own().Path; ; at = path.Dir(at) {
			if found := eval.Setting(e, commandKey(at), decodeCommand); found != nil {
				*c = *found
				c.isOwn = at == e.Own().Path
				return
			} else if at == "." {
				return
			}
		}
	})
}

func isCompiled(e *eval.Evaluator, u *eval.Unit) bool {
	return eval.Setting(e, compiledKey(u.Path), func(value []byte) bool { return value != nil })
}
