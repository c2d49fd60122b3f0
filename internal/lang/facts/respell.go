package facts

// FindName returns the line of a declaration, or else of a reference, whose name passes a test.
func (f *File) FindName(test func(name string) bool) (line int, found bool) {
	for i := range f.Decls {
		if test(f.Decls[i].Name) {
			return int(f.Decls[i].Line), true
		}
	}
	for _, ref := range f.Refs {
		for e := f.exprs[ref.Target]; e.Op != OpUnknown; e = f.exprs[e.X] {
			if (e.Op == OpName || e.Op == OpMember || e.Op == OpModule) && test(f.Text(e)) {
				return int(ref.Line), true
			}
		}
	}
	return 0, false
}

// Respell passes all that may be compared or looked up through name, and all that is
// only shown through prose. It is for facts that nothing has read yet.
func (f *File) Respell(name, prose func(string) string) {
	f.Package, f.Traits = name(f.Package), name(f.Traits)
	for i := range f.texts {
		f.texts[i] = name(f.texts[i])
	}
	for i := range f.Decls {
		d := &f.Decls[i]
		d.Name, d.Receiver, d.Symbol = name(d.Name), name(d.Receiver), name(d.Symbol)
		d.Signature, d.Doc = prose(d.Signature), prose(d.Doc)
		for j := range d.Decorators {
			d.Decorators[j] = name(d.Decorators[j])
		}
		if n := d.Field; n != nil {
			n.Name, n.Label, n.Symbol = name(n.Name), name(n.Label), name(n.Symbol)
			n.Signature, n.Doc = prose(n.Signature), prose(n.Doc)
		}
		for j := range d.Params {
			d.Params[j].Name = name(d.Params[j].Name)
		}
	}
	for i := range f.Diagnostics {
		f.Diagnostics[i].Message = prose(f.Diagnostics[i].Message)
	}
}
