package java

import (
	"slices"
	"strings"
	"unicode"

	"github.com/compass-graph/compass/internal/lang/syntax/tree"
)

// resolve finds a dotted name that is written in a declaration, whose own inherited types count if inBody.
func (all declarations) resolve(in *declaration, dotted string, inBody bool) (typeName, bool) {
	first, rest, _ := strings.Cut(dotted, ".")
	found, ok := all.simple(in, first, inBody)
	if !ok && rest != "" && !startsUpper(first) {
		return qualified(dotted), true
	}
	for part := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '.' }) {
		if member, isOwn := all.member(all[found], part, 0); isOwn {
			found = member
		} else {
			found.name += "." + part
		}
	}
	return found, ok
}

func (all declarations) simple(in *declaration, name string, inBody bool) (typeName, bool) {
	for d := in; d != nil; d, inBody = d.outer, true {
		if own := (typeName{d.pkg, d.name + "." + name}); all[own] != nil {
			return own, true
		} else if !inBody {
			continue
		} else if inherited, ok := all.member(d, name, 0); ok {
			return inherited, true
		}
	}
	if imported := in.unit.imports[name]; imported != "" {
		return qualified(imported), true
	}
	var outside []typeName
	for _, holder := range append([]string{in.pkg}, in.unit.wildcards...) {
		candidate := qualified(strings.TrimPrefix(holder+"."+name, "."))
		if all[candidate] != nil {
			return candidate, true
		} else if !in.unit.packages[candidate.pkg] && candidate.name == name {
			outside = append(outside, candidate)
		}
	}
	if slices.Contains(javaLang, name) {
		return typeName{"java.lang", name}, true
	} else if len(outside) == 1 && startsUpper(name) { // nothing else can supply it
		return outside[0], true
	}
	return typeName{name: name}, false
}

// member finds a type in a class of the project, or in its supertypes there.
func (all declarations) member(d *declaration, name string, depth int) (typeName, bool) {
	const maxDepth = 8
	if d == nil || depth > maxDepth || d.searching {
		return typeName{}, false
	}
	if own := (typeName{d.pkg, d.name + "." + name}); all[own] != nil {
		return own, true
	}
	d.searching = true
	defer func() { d.searching = false }()
	for _, base := range slices.Concat(supertypes(d.node, "superclass", "extends_interfaces"), supertypes(d.node, "super_interfaces")) {
		super, _ := all.resolve(d, rawName(base), false)
		if found, ok := all.member(all[super], name, depth+1); ok {
			return found, true
		}
	}
	return typeName{}, false
}

func supertypes(n tree.Node, clauses ...string) []tree.Node {
	clause := n.Find(clauses...)
	if list := clause.Find("type_list"); list.Exists() {
		clause = list
	}
	return slices.Collect(clause.Named())
}

// rawName returns a type's dotted name, without arguments or annotations.
func rawName(n tree.Node) string {
	if n.Kind() == "type_identifier" {
		return n.Text()
	}
	var parts []string
	for part := range n.OfKind("type_identifier", "scoped_type_identifier", "generic_type") {
		parts = append(parts, rawName(part))
	}
	return strings.Join(parts, ".")
}

// qualified ends the package before the first capital, as convention has it.
func qualified(dotted string) typeName {
	parts := strings.Split(dotted, ".")
	at := slices.IndexFunc(parts, startsUpper)
	if at < 0 {
		at = len(parts) - 1
	}
	return typeName{strings.Join(parts[:at], "."), strings.Join(parts[at:], ".")}
}

func startsUpper(name string) bool { return strings.IndexFunc(name, unicode.IsUpper) == 0 }

// javaLang are the types that need no import.
var javaLang = strings.Fields(`
	Appendable AutoCloseable Boolean Byte CharSequence Character Class ClassLoader Cloneable Comparable Deprecated Double
	Enum Float Integer Iterable Long Math Module ModuleLayer Number Object Package Process ProcessBuilder ProcessHandle
	Readable Record Runnable Runtime Short StackTraceElement String StringBuffer StringBuilder System Thread ThreadGroup
	ThreadLocal InheritableThreadLocal Throwable Void
	ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException AssertionError ClassCastException
	ClassNotFoundException CloneNotSupportedException Error Exception IllegalAccessException IllegalArgumentException
	IllegalStateException IndexOutOfBoundsException InstantiationException InterruptedException LinkageError
	NoSuchFieldException NoSuchMethodException NullPointerException NumberFormatException OutOfMemoryError
	ReflectiveOperationException RuntimeException SecurityException StringIndexOutOfBoundsException
	UnsupportedOperationException`)
