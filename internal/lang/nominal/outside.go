package nominal

// This file gives what lies outside the tree its qualified name.

import (
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// ruleOnlyWildcard is the evidence that a name comes from the one outside class whose members are all imported.
const ruleOnlyWildcard = "only_wildcard"

// nameOutside names what the search found, or failed to find, in a place.
func (s *search) nameOutside(in *eval.Type, found []eval.Meaning) []eval.Meaning {
	switch {
	case len(found) == 0 || len(found[0].Syms) > 0 && !found[0].Syms[0].Unit.IsPrelude():
		return found
	case s.outside != nil:
		return eval.NameOutside(found, s.outside)
	case isPackage(in):
		return eval.NameOutside(found, s.nameIn(in, s.name, s.imported != nil))
	case in.Kind != eval.Module:
		return s.NameMembers(found, in, s.name)
	case in.Text == frameReceiver || in.Text == frameSuper:
		if isPackage(in.Args[1]) {
			return s.nameOutside(in.Args[1], found)
		}
		return s.NameMembers(found, in.Args[1], s.name)
	case len(found[0].Syms) > 0 || found[0].Type.Kind != eval.External:
		return found
	case IsCapitalized(s.name) && (found[0].Type.Text != "" || s.mode&Called == 0):
		if s.passedWildcard || s.rules.Platform.CLR {
			return eval.NameOutside(found, s.nameInUnknownPackage())
		}
		return found
	case len(s.wildcardClasses) == 0 && s.mode&Called == 0:
		return found // it may be a field that a processor generates
	case len(s.wildcardClasses) == 0:
		return s.NameMembers(found, innermostReceiver(in), s.name)
	case len(s.wildcardClasses) == 1 && !s.hiding:
		return eval.NameOutside(found, s.wildcardClasses[0].Outside.Member(s.name).Doubted(ruleOnlyWildcard))
	}
	return eval.NameOutside(found, s.nameInUnknownPackage())
}

func (s *search) isOutsidePackage(t *eval.Type) bool {
	return isPackage(t) && (s.rules.standardRules(packageName(t)) != nil || len(s.Tags(s.rules.Platform.prefix(packageName(t)))) == 0)
}

// nameInUnknownPackage serves a name that any of several wildcard imports may supply.
func (s *search) nameInUnknownPackage() *eval.OutsideName {
	if strings.Contains(s.rules.Platform.Builtins, " "+s.name+" ") {
		return nil
	}
	return eval.NameIn(s.rules.Platform.Name, graphdoc.UnknownPackage, s.name)
}

// nameIn returns the name of a member of a package or of an outside class.
func (s *search) nameIn(container *eval.Type, name string, isImported bool) *eval.OutsideName {
	if !isPackage(container) {
		return container.Outside.Member(name)
	}
	platform, pkg := s.rules.Platform, packageName(container)
	switch {
	case platform.CLR && (s.mode&facts.AsType != 0 || isImported):
		// C# imports whole namespaces, so most uses of a type can't say which has it. All leave it out.
		return eval.NameIn(platform.Name, graphdoc.UnknownPackage, name)
	case platform.CLR:
		if !IsCapitalized(pkg) {
			return nil // a variable that nothing declares
		}
		return eval.NameIn(platform.Name, graphdoc.UnknownPackage, pkg[strings.LastIndexByte(pkg, '.')+1:]).Member(name)
	case pkg == "" || pkg == "java.lang" || holdsTree(s.Evaluator, container):
		return nil
	case !isImported && (!IsCapitalized(name) || !strings.Contains(pkg, ".")) && s.mode&facts.AsType == 0:
		return nil // what looks like a package may be a field that nothing declares
	}
	return eval.NameIn(platform.Name, pkg, name)
}

// noteWildcard remembers an import of every member of a container, in which inner has looked.
func (s *search) noteWildcard(container *eval.Type, inner *search) {
	isDescribed := len(inner.tiers) > 0 && len(inner.tiers[0][0].Syms) > 0 && inner.tiers[0][0].Syms[0].Unit.IsPrelude()
	switch {
	case isDescribed && isPackage(container): // a prelude has no packages, so any standard one finds the name
		if inner.tiers[0][0].Syms[0].Decl().Kind.IsType() {
			s.outside = s.nameInUnknownPackage()
		}
	case isDescribed:
		s.outside = container.Outside.Member(s.name)
	case isPackage(container):
		s.passedWildcard = s.passedWildcard || !s.rules.Platform.CLR && !holdsTree(s.Evaluator, container)
	case container.Outside != nil && s.want&wantExtensions == 0 &&
		(len(s.wildcardClasses) == 0 || s.wildcardClasses[0] != container):
		s.wildcardClasses = append(s.wildcardClasses, container)
	}
}
