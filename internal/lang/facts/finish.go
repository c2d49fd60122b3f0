package facts

import "slices"

// Finish returns the facts. The Builder must not be used afterwards.
func (b *Builder) Finish() *File {
	f := b.File
	f.Decls, f.Refs = slices.Clone(b.decls), slices.Clone(b.refs)
	f.exprs, f.lists = make([]Expr, 2, 2+len(b.exprs)/3), []ExprID{0}
	p := packer{
		from: b, to: f,
		packed: make([]ExprID, len(b.exprs)),
		texts:  make(map[string]int32, len(b.exprs)/16),
		seen:   make(map[uint64]ExprID, len(b.exprs)/3),
	}
	for i := range f.Decls {
		d := &f.Decls[i]
		d.Type, d.Value, d.Context = p.pack(d.Type), p.pack(d.Value), p.pack(d.Context)
		d.TypeParams, d.Bases, d.Params = p.packAll(d.TypeParams), p.packAll(d.Bases), slices.Clone(d.Params)
		for j := range d.Params {
			d.Params[j].Type = p.pack(d.Params[j].Type)
		}
	}
	for i := range f.Refs {
		f.Refs[i].Target = p.pack(f.Refs[i].Target)
	}
	assignSymbols(f.Decls)
	assignFieldSymbols(f.Decls)

	b.File = nil
	clear(b.decls) // both hold pieces of the source text
	clear(b.exprs)
	builders.Put(b)
	return f
}

// A packer copies the drafts that are in use, operands first and each once.
type packer struct {
	from     *Builder
	to       *File
	packed   []ExprID
	texts    map[string]int32
	seen     map[uint64]ExprID
	operands []ExprID // a stack
	depth    int
}

// maxPackDepth keeps a chain through millions of locals from overflowing the stack.
// No evaluation follows an expression this far.
const maxPackDepth = 100_000

func (p *packer) packAll(ids []ExprID) []ExprID {
	packed := slices.Clone(ids)
	for i, id := range ids {
		packed[i] = p.pack(id)
	}
	return packed
}

func (p *packer) pack(id ExprID) ExprID {
	if id <= Unknown {
		return id
	}
	if p.packed[id] != None {
		return p.packed[id]
	}
	if p.depth >= maxPackDepth {
		return Unknown
	}
	p.depth++
	defer func() { p.depth-- }()
	p.packed[id] = Unknown // what a cycle sees
	d := &p.from.exprs[id]
	x := p.pack(d.x)
	if d.op == opForward {
		p.packed[id] = max(x, Unknown)
		return p.packed[id]
	}
	base := len(p.operands)
	for _, arg := range p.from.lists[d.first : d.first+d.count] {
		packed := p.pack(arg)
		p.operands = append(p.operands, packed)
	}
	e := Expr{Op: d.op, Mode: d.mode, X: x, n: d.n}
	if d.op.hasText() {
		e.n = p.intern(d.text)
	}
	p.packed[id] = p.share(e, p.operands[base:])
	p.operands = p.operands[:base]
	return p.packed[id]
}

func (p *packer) intern(text string) int32 {
	index, ok := p.texts[text]
	if !ok {
		index = int32(len(p.to.texts))
		p.texts[text] = index
		p.to.texts = append(p.to.texts, text)
	}
	return index
}

func (p *packer) share(e Expr, args []ExprID) ExprID {
	f := p.to
	hash := Mix(uint64(e.Op)<<8|uint64(e.Mode), uint64(e.X)<<32|uint64(uint32(e.n)))
	for _, arg := range args {
		hash = Mix(hash, uint64(arg))
	}
	if id, ok := p.seen[hash]; ok {
		if old := f.exprs[id]; old.Op == e.Op && old.Mode == e.Mode && old.X == e.X && old.n == e.n && slices.Equal(f.Args(old), args) {
			return id
		}
	}
	if len(args) > 0 {
		e.args = int32(len(f.lists))
		f.lists = append(append(f.lists, ExprID(len(args))), args...)
	}
	f.exprs = append(f.exprs, e)
	p.seen[hash] = ExprID(len(f.exprs) - 1)
	return ExprID(len(f.exprs) - 1)
}
