package lower

// This file lowers what only a bundler understands: imports of many files at once, and URLs of modules.

import (
	"path"
	"slices"
	"strings"

	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// anyCall lowers a call, which may mean more to a framework or a bundler than to the language.
func (l *lowerer) anyCall(n *node, wanted exprID) exprID {
	callee := l.text(n.Child(js.FieldFunction))
	if l.component.inMarkup && l.marker(callee, n) || l.bundlerCall(callee, n) {
		return facts.Unknown
	}
	if x, ok := l.vueCall(callee, n, wanted); ok {
		return x
	}
	return l.call(n, wanted, nil)
}

// bundlerCall notes what a call imports, and reports whether that is all it does.
func (l *lowerer) bundlerCall(callee string, n *node) bool {
	first := firstOperand(n.Child(js.FieldArguments))
	second := first.Next()
	switch callee {
	case "import.meta.glob", "import.meta.globEager", "Astro.glob":
		l.glob(n, callee != "import.meta.glob" || l.text(l.entry(second, "eager")) == "true")
		return true
	case "require.context":
		l.context(first, second, second.Next(), second.Next().Next())
		return true
	case "import.meta.webpackContext":
		l.context(first, l.entry(second, "recursive"), l.entry(second, "regExp"), l.entry(second, "mode"))
		return true
	case "import", "require":
		if pieces := l.pieces(first); len(pieces) > 1 && !strings.Contains(l.text(n), "vite-ignore") && !strings.Contains(l.text(n), "webpackIgnore") {
			if callee == "import" {
				l.importAll(facts.ImportsDynamically, OpImportPattern, n, pieces...)
			} else if l.isRequire() {
				l.importAll(facts.ImportsDynamically, OpRequirePattern, n, pieces...)
			}
		}
	case "Worker", "SharedWorker":
		l.worker(first)
	case "URL":
		l.moduleURL(n, first, second)
	case "defineNuxtConfig":
		l.noteNuxtOptions()
	default:
		l.pluginCall(callee, first)
	}
	return false
}

func (l *lowerer) importAll(kind facts.RefKind, operator string, at *node, texts ...string) {
	args := make([]exprID, len(texts))
	for i, text := range texts {
		args[i] = l.b.Literal(l.str, text)
	}
	l.refer(kind, l.b.Custom(operator, facts.Unknown, args...), at)
}

func (l *lowerer) glob(call *node, isEager bool) {
	l.typeArguments(call)
	patterns := firstOperand(call.Child(js.FieldArguments))
	base, _ := l.stringValue(l.entry(patterns.Next(), "base"))
	kind := facts.ImportsDynamically
	if isEager {
		kind = facts.Imports
	}
	texts := []string{base}
	for _, pattern := range append(slices.Collect(operands(patterns)), patterns) { // a list, or one alone
		if text, ok := l.stringValue(pattern); ok {
			texts = append(texts, text)
		}
	}
	l.importAll(kind, OpGlob, call, texts...)
}

// context lowers webpack's import of a folder. All but the folder may be nil.
func (l *lowerer) context(folder, recursive, filter, mode *node) {
	dir, ok := l.stringValue(folder)
	if !ok || filter != nil && filter.Kind() != js.Regex {
		return
	}
	kind := facts.Imports
	if name, _ := l.stringValue(mode); name != "" && name != "sync" {
		kind = facts.ImportsDynamically
	}
	l.importAll(kind, OpFolder, folder, dir, l.text(recursive), l.text(filter))
}

// worker notes the module that a worker runs, where that is given relative to this one.
func (l *lowerer) worker(module *node) {
	first := firstOperand(module.Child(js.FieldArguments))
	switch l.text(module.Child(js.FieldFunction)) {
	case "URL":
		l.workerURL = module
	case "import.meta.resolve", "require.resolve":
		if specifier, ok := l.stringValue(first); ok && strings.HasPrefix(specifier, ".") {
			l.importAll(facts.ImportsDynamically, OpURL, first, specifier)
		}
	case "join", "resolve", "path.join", "path.resolve":
		if folder := l.text(first); folder != "__dirname" && folder != "import.meta.dirname" {
			return
		}
		file := "."
		for part := first.Next(); part != nil; part = part.Next() {
			name, ok := l.stringValue(part)
			if !ok {
				return
			}
			file = path.Join(file, name)
		}
		l.importAll(facts.ImportsDynamically, OpURL, first, file)
	}
}

func (l *lowerer) moduleURL(call, url, base *node) {
	if l.text(base) != "import.meta.url" {
		return
	}
	switch pieces := l.pieces(url); {
	case len(pieces) > 1:
		l.importAll(facts.ImportsDynamically, OpImportPattern, call, pieces...)
	case len(pieces) == 1 && (call == l.workerURL || path.Ext(path.Base(pieces[0])) > "."): // any other may be a folder
		l.importAll(facts.ImportsDynamically, OpURL, url, pieces...)
	}
}

// pieces returns the known text of a string around the parts that only run time knows.
func (l *lowerer) pieces(n *node) []string {
	if text, ok := l.stringValue(bare(n)); ok {
		return []string{text}
	}
	switch n = bare(n); {
	case n.Kind() == js.Template:
		var pieces []string
		start := n.Start() + 1
		for substitution := range operands(n) {
			pieces = append(pieces, l.tree.Source[start:max(start, substitution.Start())])
			start = substitution.End()
		}
		return append(pieces, l.tree.Source[start:max(start, n.End()-1)])
	case n.Kind() == js.Binary && l.text(n.Child(js.FieldOperator)) == "+":
		left, right := l.pieces(n.Child(js.FieldLeft)), l.pieces(n.Child(js.FieldRight))
		left[len(left)-1] += right[0]
		return append(left, right[1:]...)
	}
	return []string{"", ""}
}

// isAsset reports whether an import gives a worker, a URL or a text in place of the module's exports.
func isAsset(specifier string) bool {
	_, query, _ := strings.Cut(specifier, "?")
	return slices.ContainsFunc(strings.Split(query, "&"), func(word string) bool {
		return word == "worker" || word == "sharedworker" || word == "url" || word == "raw"
	})
}

// noteImports remembers the values that an import statement binds, where a later step asks for them.
func (l *lowerer) noteImports(specifier string, clause *node) {
	if l.container != facts.Root || l.component.framework == 0 && !strings.HasPrefix(specifier, pluginPrefix) {
		return
	}
	for part := range operands(clause) {
		switch part.Kind() {
		case js.Identifier:
			l.imports[l.text(part)] = specifier
		case js.NamespaceImport:
			l.imports[l.text(firstOperand(part))] = specifier
		}
	}
	for item := range operands(clause.Find(js.Specifiers)) {
		if _, alias := specifierNames(item); !has(item, js.TokenType) {
			l.imports[l.text(alias)] = specifier
		}
	}
}

// note adds a declaration to the file's Notes.
func (l *lowerer) note(name string, kind facts.Kind, x exprID) {
	if l.notes == facts.Root {
		l.notes = l.b.Declare(facts.Decl{Name: Notes, Kind: facts.Namespace, Flags: facts.Unscoped})
	}
	l.b.Declare(facts.Decl{Name: name, Kind: kind, Parent: l.notes, Type: x})
}
