package cfamily

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// The ranks of C++'s conversions, between those that all languages have.
const (
	addsConst = eval.Identical + 1
	deduced   = eval.Identical + 2
	promoted  = eval.Subtype - 1
	standard  = eval.Subtype + 50
	toBool    = eval.Subtype + 60
	ellipsis  = eval.Converted + 100
)

// The names of two primitive types: that of nullptr, and an arithmetic one that is not known further.
const nullType, someNumber = "nullptr_t", "number"

func isArithmetic(t *eval.Type) bool {
	if t.Kind != eval.External {
		return false
	}
	first, _, _ := strings.Cut(t.Text, " ")
	switch first {
	case "bool", "char", "wchar_t", "short", "int", "long", "signed", "unsigned", "float", "double":
		return true
	}
	return isPlatformNumber(t.Text)
}

// isPlatformNumber reports whether a type is another name for a number, which differs between hosts.
func isPlatformNumber(name string) bool {
	return name == someNumber || name == "size_t" || name == "ssize_t" || name == "ptrdiff_t" ||
		strings.HasSuffix(name, "_t") && strings.HasPrefix(strings.TrimPrefix(name, "u"), "int")
}

func isMarked(t *eval.Type, mark string) bool { return t.Kind == eval.Literal && t.Text == mark }

func (rules) Conversion(e *eval.Evaluator, actual, wanted *eval.Type) eval.Fit {
	if !e.Enter() {
		return eval.Unsure
	}
	defer e.Leave()
	if actual.Kind == eval.Union {
		return e.NominalFit(actual, wanted)
	}
	from, to := unmarked(actual), unmarked(wanted)
	fit := standardFit(e, from, to)
	switch {
	case fit == eval.Misfit:
		return declaredFit(e, from, to)
	case fit == eval.Identical && isMarked(wanted, rvalueMark) != isMarked(actual, rvalueMark):
		if isMarked(wanted, rvalueMark) {
			return eval.Unsure // a temporary, or not
		}
		return addsConst
	case fit == eval.Identical && isMarked(wanted, constMark):
		return addsConst
	}
	return fit
}

func standardFit(e *eval.Evaluator, from, to *eval.Type) eval.Fit {
	source, target := pointee(from), pointee(to)
	isEnum := from.Kind == eval.Instance && from.Sym.Decl().Kind == facts.Enum && !from.Sym.Decl().Is(isScoped)
	switch {
	case to.Kind == eval.Param:
		return deduced
	case from.Kind == eval.Param, from.Kind == eval.KindUnknown, from.IsAnyOutside():
		return eval.Unsure
	case isArithmetic(to) && isArithmetic(from):
		return numberFit(from.Text, to.Text)
	case isArithmetic(to) && isEnum:
		return numberFit("enum", to.Text)
	case to.Text == "bool" && source != nil:
		return toBool
	case target != nil && from.Text == nullType:
		return standard
	case target != nil && source != nil:
		return pointerFit(e, source, target)
	case target != nil && from.Text == "int":
		return ellipsis // only if it is 0
	case isKnown(from) && isKnown(to) && (from.Kind != to.Kind || from.Kind == eval.External) && from.Text != to.Text:
		return eval.Misfit
	case from.Kind == eval.Instance && from.Sym == to.Sym && len(from.Args) > 0 && len(to.Args) > 0:
		switch fit := standardFit(e, unmarked(from.Args[0]), unmarked(to.Args[0])); {
		case fit <= deduced || fit == eval.Unsure:
			return fit
		case !from.Sym.Unit.IsPrelude() || fit != eval.Subtype:
			return eval.Misfit
		}
		return eval.Converted
	}
	return e.NominalFit(from, to)
}

// isKnown reports whether a type is surely no other name for a different one.
func isKnown(t *eval.Type) bool {
	return t.Kind == eval.Instance || isArithmetic(t) || t.Text == nullType || t.Text == "void"
}

func numberFit(from, to string) eval.Fit {
	isReal := func(name string) bool { return name == "float" || strings.HasSuffix(name, "double") }
	mayBeLong := func(name string) bool {
		return isPlatformNumber(name) || !isReal(name) && name != "bool" && name != "enum"
	}
	switch {
	case from == someNumber:
		return eval.Unsure
	case from == to:
		return eval.Identical
	case (isPlatformNumber(from) || isPlatformNumber(to)) && mayBeLong(from) && mayBeLong(to):
		return eval.Unsure
	case to == "int" && (from == "char" || from == "short" || from == "bool" || from == "enum"), from == "float" && to == "double":
		return promoted
	}
	return standard
}

func pointerFit(e *eval.Evaluator, source, target *eval.Type) eval.Fit {
	from, to := unmarked(source), unmarked(target)
	fit := standardFit(e, from, to)
	switch {
	case isMarked(source, constMark) && !isMarked(target, constMark) && to.Kind != eval.Param:
		return eval.Misfit
	case to.Text == "void" && from.Text != "void":
		return standard
	case fit == eval.Identical && isMarked(source, constMark) != isMarked(target, constMark):
		return addsConst
	case fit <= deduced || fit == eval.Subtype || fit == eval.Unsure:
		return fit
	}
	return eval.Misfit
}

// declaredFit looks for a constructor that converts. A class may also have an operator that does.
func declaredFit(e *eval.Evaluator, from, to *eval.Type) eval.Fit {
	if to.Kind == eval.Instance {
		for _, s := range e.Named(to.Sym, to.Sym.Decl().Name) {
			if !e.Enter() {
				return eval.Unsure
			}
			e.Leave()
			params := s.Decl().Params
			if len(params) == 0 || len(params) > 1 && params[1].Flags == 0 || s.Decl().Is(isExplicit) {
				continue
			}
			if standardFit(e, from, unmarked(e.Type(s.Unit, params[0].Type))) != eval.Misfit {
				return eval.Converted
			}
		}
	}
	if from.Kind == eval.Instance && from.Sym.Decl().Is(converts) {
		return eval.Unsure
	}
	return eval.Misfit
}
