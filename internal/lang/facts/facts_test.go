package facts

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func symbols(f *File) (ids []string) {
	for _, d := range f.Decls[1:] {
		ids = append(ids, d.Symbol)
	}
	return ids
}

func TestSymbols(t *testing.T) {
	for name, test := range map[string]struct {
		decls []Decl
		want  []string
	}{
		"nodes qualify and nothing else does": {
			[]Decl{
				{Name: "N", Kind: Namespace}, {Name: "A", Kind: Class, Parent: 1}, {Kind: Function, Parent: 2},
				{Name: "f", Kind: Function, Parent: 3}, {Name: "x", Kind: Field, Parent: 2}, {Name: "M", Kind: Method, Receiver: "T"},
			},
			[]string{"", "A", "", "A.f", "", "T.M"},
		},
		"clashes get a kind, a rank or both": {
			[]Decl{
				{Name: "init", Kind: Function}, {Name: "init", Kind: Function},
				{Name: "A", Kind: Interface}, {Name: "A", Kind: Constant}, {Name: "A", Kind: Constant}, {Name: "m", Kind: Method, Parent: 3},
			},
			[]string{"init~1", "init~2", "A~interface", "A~constant~1", "A~constant~2", "A.m"},
		},
		"overloads share their implementation's node": {
			[]Decl{{Name: "f", Kind: Function, Flags: Continued}, {Name: "f", Kind: Type}, {Name: "f", Kind: Function}},
			[]string{"f~function", "f~type", "f~function"},
		},
		"a name that imitates a suffix stays apart": {
			[]Decl{{Name: "f", Kind: Method}, {Name: "f", Kind: Method}, {Name: "f~1", Kind: Method}},
			[]string{"f~1~", "f~2", "f~1"},
		},
	} {
		b := NewBuilder()
		for _, d := range test.decls {
			b.Declare(d)
		}
		f := b.Finish()
		if got := symbols(f); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		for _, d := range f.Decls {
			if d.IsNode() && !strings.HasSuffix(d.Label(), d.Name) {
				t.Errorf("%s: %s has the label %s", name, d.Symbol, d.Label())
			}
		}
	}
}

func TestFinishSharesDropsAndCutsCycles(t *testing.T) {
	b := NewBuilder()
	b.Name("unused", 0)
	x := b.Reserve()
	b.Bind(x, b.Union(b.Name("first", 0), b.Member(x, "next", 0)))
	b.Refer(UsesValue, Root, x, 1)
	b.Refer(UsesValue, Root, b.Name("first", 0), 2)
	f := b.Finish()

	parts := f.Args(f.Expr(f.Refs[0].Target))
	if parts[0] != f.Refs[1].Target {
		t.Errorf("equal names are expressions %d and %d", parts[0], f.Refs[1].Target)
	}
	if operand := f.Expr(parts[1]).X; operand != Unknown {
		t.Errorf("the cycle leads to expression %d", operand)
	}
	if slices.Contains(f.texts, "unused") {
		t.Error("an unused name was kept")
	}
}

func TestKeysSurviveEditsElsewhere(t *testing.T) {
	build := func(names ...string) uint64 {
		b := NewBuilder()
		for _, name := range names {
			b.Declare(Decl{Name: name, Kind: Function})
		}
		f := b.Finish()
		return f.Key(f.Named(Root, Hash("kept"))[0])
	}
	if build("kept") != build("a", "kept", "z") {
		t.Error("adding siblings changed a key")
	}
}

func TestAReturnedClosureKeepsItsKey(t *testing.T) {
	build := func(callbacks int) uint64 {
		b := NewBuilder()
		outer := b.Declare(Decl{Name: "outer", Kind: Function})
		var closure DeclID
		for range callbacks + 1 {
			closure = b.Declare(Decl{Kind: Function, Parent: outer})
		}
		b.Decl(outer).Value = b.Declared(closure)
		f := b.Finish()
		if distinct := slices.Compact(slices.Sorted(slices.Values(f.members().keys))); len(distinct) != len(f.Decls) {
			t.Errorf("%d keys for %d declarations", len(distinct), len(f.Decls))
		}
		return f.Key(closure)
	}
	if build(0) != build(2) {
		t.Error("adding callbacks changed the closure's key")
	}
}

func TestDescribe(t *testing.T) {
	b := NewBuilder()
	b.Describe(Root, "f(\n\ta,  b)", " First\nparagraph.\n\nSecond.")
	if d := b.Decl(Root); d.Signature != "f( a, b)" || d.Doc != "First paragraph." {
		t.Errorf("got %q and %q", d.Signature, d.Doc)
	}
	b.Describe(Root, "x"+strings.Repeat("é", maxSignature), "")
	if cut := b.Decl(Root).Signature; !utf8.ValidString(cut) || !strings.HasSuffix(cut, "é…") {
		t.Errorf("a long signature became %q", cut)
	}
}

func sample() *File {
	b := NewBuilder()
	b.File.Package = "p"
	class := b.Declare(Decl{Name: "A", Kind: Class, Line: 1, EndLine: 3, Bases: []ExprID{b.Instance(b.Name("B", AsType))}})
	method := b.Declare(Decl{Name: "m", Kind: Method, Parent: class, Params: []Param{{"v", Unknown, Optional}}, Value: b.Self(class)})
	b.Describe(method, "m(v)", "Does it.")
	b.Refer(Calls, method, b.Call(b.Member(b.Param(method, 0), "n", 0), 0, b.Keyword("k", Unknown)), 2)
	b.Report(3, "broken")
	return b.Finish()
}

func FuzzDecode(f *testing.F) {
	valid := sample().Encode()
	if decoded, err := Decode(valid); err != nil || !bytes.Equal(decoded.Encode(), valid) {
		f.Fatalf("the sample doesn't survive a round trip: %v", err)
	}
	f.Add(valid)
	f.Add(valid[:len(valid)/2])
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Decode(data)
		if err != nil {
			return
		}
		for id := range file.Decls {
			file.Children(DeclID(id))
		}
		if _, err := Decode(file.Encode()); err != nil {
			t.Errorf("what was decoded doesn't decode again: %v", err)
		}
	})
}
