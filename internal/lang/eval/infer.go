package eval

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// An inference finds type arguments by matching declared types with actual ones.
// The first argument that says anything about a parameter fixes it.
type inference struct {
	*Evaluator
	params []Symbol
	fixed  []*Type   // nil while open
	found  [][]*Type // the candidates from the current argument
	// outer is what the signature is seen through, for the defaults of params.
	outer *Env
	// nesting counts the members and signatures that the match is inside of.
	nesting int
}

// Matching by members and signatures is what makes inference expensive, and
// rarely finds anything past these bounds.
const (
	maxMatchNesting = 3
	maxMatchMembers = 12
)

func (e *Evaluator) newInference(params []Symbol, given []*Type) *inference {
	in := &inference{Evaluator: e, params: params, fixed: make([]*Type, len(params)), found: make([][]*Type, len(params))}
	copy(in.fixed, given)
	return in
}

// Infer returns the arguments for params that make pattern match actual. Those
// that the match says nothing about are nil.
func (e *Evaluator) Infer(params []Symbol, pattern, actual *Type) []*Type {
	in := e.newInference(params, nil)
	in.learn(pattern, actual)
	return in.fixed
}

// inferTypeArgs infers a signature's type arguments from a call, leaving out the
// argument at position upTo. Arguments that need a context come last, as do the
// functions after one, and only those before upTo take part.
func (e *Evaluator) inferTypeArgs(s Signature, c callSite, upTo int) []*Type {
	if len(s.TypeArgs) >= len(s.TypeParams) {
		return s.TypeArgs
	}
	in := e.newInference(s.TypeParams, s.TypeArgs)
	in.outer = s.Env
	// A parameter that stands for an unknown argument is unknown, and not its bound.
	var opaque []Symbol
	if s.Receiver != nil {
		in.learn(e.receiverParam(s), s.Receiver)
	}
	for _, late := range [...]bool{false, true} {
		afterContextual := false
		for i := range c.args() {
			if !slices.Contains(in.fixed, nil) {
				return in.fixed
			}
			arg, keyword := c.argument(i)
			pattern := e.ParamType(s, i, keyword)
			if pattern == nil || !pattern.generic {
				continue
			}
			isLate := i == upTo || afterContextual && pattern.Kind == Function || e.needsContext(c.unit, arg)
			if afterContextual = afterContextual || isLate; isLate != late || late && i >= upTo {
				continue
			}
			if s.constructs != nil {
				pattern = e.Substitute(pattern, s.Env)
			}
			actual := e.Type(c.unit, arg)
			if in.learn(pattern, actual); actual == Unknown && pattern.Kind == Param {
				opaque = append(opaque, pattern.Sym)
			}
		}
		in.learnFromBounds()
	}
	for i, param := range in.params {
		if in.fixed[i] == nil && slices.Contains(opaque, param) {
			in.fixed[i] = Unknown
		}
	}
	return in.fixed
}

func (in *inference) learn(pattern, actual *Type) {
	in.match(pattern, actual)
	for i, candidates := range in.found {
		if len(candidates) > 0 {
			in.fixed[i], in.found[i] = UnionOf(candidates...), nil
		}
	}
}

// learnFromBounds finds E in "S extends List<E>" once S is known.
func (in *inference) learnFromBounds() {
	for i, param := range in.params {
		if in.fixed[i] != nil && param.Decl().Type != facts.None && slices.Contains(in.fixed, nil) {
			in.learn(in.Type(param.Unit, param.Decl().Type), in.fixed[i])
		}
	}
}

func (in *inference) candidates() (count int) {
	for _, found := range in.found {
		count += len(found)
	}
	return count
}

func (in *inference) match(pattern, actual *Type) {
	if !pattern.generic || actual == Unknown || !in.Enter() {
		return
	}
	defer in.Leave()
	if pattern.Kind == Param {
		if i := slices.Index(in.params, pattern.Sym); i >= 0 && in.fixed[i] == nil && actual != Nothing {
			in.found[i] = append(in.found[i], actual)
		}
		return
	}
	if actual.Kind == Union {
		for _, part := range actual.Args {
			in.match(pattern, part)
		}
		return
	}
	switch pattern.Kind {
	case Union:
		in.matchUnion(pattern, actual)
	case Intersection:
		for _, part := range pattern.Args {
			in.match(part, actual)
		}
	case Meta:
		in.match(pattern.Args[0], in.Instance(actual))
	case Tuple:
		if actual.Kind == Tuple {
			in.matchAll(pattern.Args, actual.Args)
		}
	case Function, Overloads:
		in.matchSignatures(pattern, actual, false)
	case Instance:
		if same := in.AsInstanceOf(actual, pattern.Sym); same != nil && pattern.Sym.Decl().Name != "" {
			in.matchAll(pattern.Args, same.Args)
		} else {
			in.matchMembers(pattern, actual)
		}
	}
}

func (in *inference) matchAll(patterns, actuals []*Type) {
	for i := range min(len(patterns), len(actuals)) {
		in.match(patterns[i], actuals[i])
	}
}

// matchUnion gives a bare parameter only what the other alternatives don't
// explain, so that "T or Promise<T>" finds T in a promise.
func (in *inference) matchUnion(pattern, actual *Type) {
	before := in.candidates()
	for _, part := range pattern.Args {
		if part.Kind == Param {
			continue
		}
		if in.match(part, actual); in.candidates() > before || part.Same(actual) {
			return
		}
	}
	for _, part := range pattern.Args {
		if part.Kind == Param {
			in.match(part, actual)
		}
	}
}

func (in *inference) matchSignatures(pattern, actual *Type, construct bool) {
	if in.nesting >= maxMatchNesting {
		return
	}
	patterns := in.Signatures(pattern, construct)
	if len(patterns) == 0 {
		return
	}
	actuals := in.Signatures(actual, construct)
	if len(actuals) == 0 {
		return
	}
	in.nesting++
	defer func() { in.nesting-- }()
	p, a := patterns[0], actuals[len(actuals)-1]
	actualEnv := in.Bind(a, in.argumentsFor(a, p))
	if result := in.Substitute(in.Result(p), p.Env); result.generic {
		in.match(result, in.Substitute(in.Result(a), actualEnv))
	}
	for i := range min(len(p.Params()), len(a.Params())) {
		declared := in.Type(a.Sym.Unit, a.Params()[i].Type)
		in.match(in.Substitute(in.Type(p.Sym.Unit, p.Params()[i].Type), p.Env), in.Substitute(declared, actualEnv))
	}
}

// argumentsFor infers the type arguments of a generic function that is passed
// where pattern is expected, from what is known of pattern's parameters so far.
func (in *inference) argumentsFor(passed, pattern Signature) []*Type {
	if len(passed.TypeArgs) >= len(passed.TypeParams) || passed.constructs != nil {
		return passed.TypeArgs
	}
	known := pattern.Env.Then(in.outer.With(in.params, in.complete(in.params, in.fixed, in.outer)))
	inner := in.newInference(passed.TypeParams, passed.TypeArgs)
	inner.nesting = in.nesting
	for i := range min(len(pattern.Params()), len(passed.Params())) {
		given := in.Substitute(in.Type(pattern.Sym.Unit, pattern.Params()[i].Type), known)
		inner.learn(in.Type(passed.Sym.Unit, passed.Params()[i].Type), given)
	}
	return inner.fixed
}

func (in *inference) matchMembers(pattern, actual *Type) {
	in.matchSignatures(pattern, actual, false)
	if in.traits.NewMember != "" {
		in.matchSignatures(pattern, actual, true)
	}
	if !in.isStructural(pattern) || in.nesting >= maxMatchNesting {
		return
	}
	members := in.Children(pattern.Sym)
	in.nesting++
	defer func() { in.nesting-- }()
	for _, member := range members[:min(len(members), maxMatchMembers)] {
		if d := member.Decl(); d.Name != "" && d.Kind != facts.TypeParam {
			if wanted := in.MemberType(pattern, d.Name); wanted.generic {
				in.match(wanted, in.MemberType(actual, d.Name))
			}
		}
	}
}

// isStructural reports whether any type with the right members is an instance of t.
func (e *Evaluator) isStructural(t *Type) bool {
	d := t.Sym.Decl()
	return e.traits.Structural && (d.Kind == facts.Interface || d.Name == "")
}
