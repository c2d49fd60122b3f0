package facts

// A keyer gives declarations keys that stay the same when the file is edited
// elsewhere. A named declaration goes by its parent and its name. An anonymous
// one goes by the declaration that first exposes it: going by its rank among its
// siblings, a returned closure would change with each callback added above it.
type keyer struct {
	file *File
	// keys starts with each declaration's hash among its siblings.
	keys        []uint64
	keyed, seen []bool // by declaration, and by expression
}

func assignKeys(f *File) {
	k := keyer{f, f.index.keys, make([]bool, len(f.Decls)), make([]bool, len(f.exprs))}
	k.name(Root, 0)
	for _, keyed := range k.keyed {
		if !keyed {
			k.scan(Root)
			break
		}
	}
	for id, keyed := range k.keyed {
		if !keyed {
			k.keys[id] = Mix(1, uint64(id)) // nothing exposes it, so it only has to be unique
		}
	}
}

// name keys a declaration and its named descendants.
func (k *keyer) name(id DeclID, key uint64) {
	k.keys[id], k.keyed[id] = key, true
	for _, child := range k.file.index.children(id) {
		if k.file.Decls[child].Name != "" {
			k.name(child, Mix(key, k.keys[child]))
		}
	}
}

// scan keys what a declaration and its named descendants expose.
func (k *keyer) scan(id DeclID) {
	d, last := &k.file.Decls[id], k.keys[id]
	k.visit(&last, d.TypeParams...)
	k.visit(&last, d.Bases...)
	for _, p := range d.Params {
		k.visit(&last, p.Type)
	}
	k.visit(&last, d.Type, d.Value, d.Context)
	for _, child := range k.file.index.children(id) {
		if k.file.Decls[child].Name != "" {
			k.scan(child)
		}
	}
}

func (k *keyer) visit(last *uint64, ids ...ExprID) {
	for _, id := range ids {
		if id <= Unknown || k.seen[id] {
			continue
		}
		k.seen[id] = true
		e := k.file.exprs[id]
		if e.Op == OpDeclared {
			k.expose(last, e.Decl())
		}
		k.visit(last, e.X)
		k.visit(last, k.file.Args(e)...)
	}
}

// expose draws the next key of its exposer's series.
func (k *keyer) expose(last *uint64, id DeclID) {
	if !k.keyed[id] {
		k.expose(last, k.file.Decls[id].Parent)
	}
	if !k.keyed[id] {
		*last = Mix(*last, 0)
		k.name(id, Mix(*last, 1))
		k.scan(id)
	}
}
