package query

import (
	"path"
	"slices"
	"strings"
)

// implicit returns the nodes of the walk that a test can run without a link, nearest first.
func (t *testSelector) implicit() []Node {
	w := t.walk
	var called, helpers []Node
	for i := range w.steps {
		n := w.steps[i].node
		traits := w.index.Traits(n)
		switch {
		case traits.Kind == kindFile && path.Base(traits.Path) == "conftest.py":
			called = append(called, n)
		case !isCallable(traits.Kind):
		case w.steps[i].indirect && traits.Language == "go" && !t.isLinkedInto(path.Dir(traits.Path)):
		case isImplicit(traits.Language, traits.Kind, string(w.ownName(n))):
			called = append(called, n)
		case traits.Language == "python" && traits.Test && !w.isTest(n) && !isFixture(w.ownName(n)):
			helpers = append(helpers, n)
		}
	}
	// A helper that nothing names is likely an autouse fixture or a hook.
	uses := w.useCounts(helpers)
	return append(called, slices.DeleteFunc(helpers, func(n Node) bool { return uses[n] > 0 })...)
}

// isImplicit reports whether a language, or its standard library, calls a function for its name.
func isImplicit(language, kind, name string) bool {
	switch {
	case language == "python":
		return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") && !isConstructorName(name)
	case kind != kindMethod:
		return language == "go" && (name == "init" || name == "main")
	case language == "go":
		return strings.HasPrefix(name, "Marshal") || strings.HasPrefix(name, "Unmarshal") || slices.Contains([]string{
			"String", "GoString", "Format", "Error", "Unwrap", "Is", "As", "ServeHTTP", "RoundTrip",
			"Read", "Write", "Close", "Len", "Less", "Swap", "Scan", "Value",
		}, name)
	case familyOf(language) == "java":
		return slices.Contains([]string{"toString", "equals", "hashCode", "compareTo", "close", "iterator", "run"}, name)
	case language == "csharp":
		return strings.HasPrefix(name, "op") && (name == "op_Implicit" || name == "op_Explicit" || strings.HasPrefix(name, "operator")) ||
			slices.Contains([]string{"ToString", "Equals", "GetHashCode", "CompareTo", "Dispose", "GetEnumerator", "this[]"}, name)
	case language == "rust":
		return slices.Contains([]string{"drop", "fmt", "deref", "next", "eq", "hash", "from"}, name)
	case familyOf(language) == "javascript":
		return strings.HasSuffix(name, "]") || isLifecycleHook(name) ||
			slices.Contains([]string{"toString", "toJSON", "valueOf", "then", "next", "render"}, name)
	}
	return false
}

// isLifecycleHook knows those of React, Angular and Nest.
func isLifecycleHook(name string) bool {
	prefixes := []string{
		"componentDid", "componentWill", "UNSAFE_component", "shouldComponentUpdate", "getDerivedState", "getSnapshotBeforeUpdate",
		"ngOn", "ngAfter", "ngDoCheck", "onModule", "onApplication",
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
