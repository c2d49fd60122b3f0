package markdown

import (
	"net/url"
	"path"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

type rules struct{ eval.Defaults }

func (rules) Traits() eval.Traits { return eval.Traits{Prose: true} }

func (r rules) Prelude() *eval.Unit { return eval.NewPrelude(facts.NewBuilder().Finish(), r) }

func (rules) Module(*eval.Evaluator, *eval.Unit, string, facts.Mode) *eval.Type { return eval.Unknown }

func (rules) ModuleMember(*eval.Evaluator, *eval.Type, string, facts.Mode) []eval.Meaning { return nil }

// isLocal reports whether a link's destination has neither scheme nor host.
func isLocal(destination string) bool {
	first, _, _ := strings.Cut(strings.NewReplacer("#", "/", "?", "/").Replace(destination), "/")
	return destination != "" && !strings.HasPrefix(destination, "//") && !strings.Contains(first, ":")
}

// Name follows a link's destination. One whose anchor is not there leads to the file, as in a browser.
func (rules) Name(e *eval.Evaluator, from *eval.Unit, destination string, _ facts.Mode) []eval.Meaning {
	file, anchor, _ := strings.Cut(destination, "#")
	file, _, _ = strings.Cut(file, "?")
	if file == "" {
		return sectionOf(e, from, anchor)
	}
	if file = unescaped(file); file[0] != '/' {
		file = path.Dir(from.Path) + "/" + file
	}
	file = e.OwnPath(path.Clean(strings.TrimLeft(file, "/")))
	if e.HasOther(file) {
		base := path.Base(file)
		return eval.Just(eval.NamedModule(file, &graphdoc.Node{
			ID: graphdoc.FileID(file), Label: base, Name: base, Kind: "file", FileType: fileTypeOf(file), SourceFile: file,
		}))
	}
	for _, candidate := range []string{file, file + ".md", path.Join(file, "README.md"), path.Join(file, "index.md")} {
		if u := e.File(candidate); u != nil {
			return sectionOf(e, u, anchor)
		}
	}
	return nil
}

// fileTypeOf agrees with the semantic layer, which gives the same files a node.
func fileTypeOf(file string) string {
	switch strings.ToLower(path.Ext(file)) {
	case ".pdf":
		return "paper"
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg":
		return "image"
	}
	return "document"
}

func sectionOf(e *eval.Evaluator, u *eval.Unit, anchor string) []eval.Meaning {
	if anchor != "" && u.Language == name {
		if aliases := e.Named(u.Root(), anchorName(unescaped(anchor))); len(aliases) > 0 {
			return e.Follow(aliases[:1], nil, 0)
		}
	}
	return []eval.Meaning{{Syms: []eval.Symbol{u.Root()}}}
}

// unescaped keeps a percent sign that escapes nothing.
func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
