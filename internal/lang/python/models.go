package python

// This file finds the models of Django and SQLAlchemy by their names, and follows the relations between them.

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
)

const sqlalchemyORM = "sqlalchemy.orm"

// ruleModelName is the evidence of a link from a string to the model that an ORM's registry finds for it.
const ruleModelName = "model_name"

func isDjangoModel(e *eval.Evaluator, t *eval.Type) bool {
	return asLibraryClass(e, t, djangoModels, "Model") != nil || derivesFromOutside(e, t) && inModelsModule(t.Sym.Unit.Path)
}

// derivesFromOutside reports whether a class of the tree has a base that is not described, such as a package's abstract model.
func derivesFromOutside(e *eval.Evaluator, t *eval.Type) bool {
	return t.Kind == eval.Instance && slices.ContainsFunc(e.Ancestors(t), func(class *eval.Type) bool { return class.Kind == eval.External })
}

func inModelsModule(file string) bool {
	return path.Base(file) == "models.py" || strings.Contains("/"+file, "/models/")
}

// isMapped reports whether SQLAlchemy maps a class.
func isMapped(e *eval.Evaluator, t *eval.Type) bool {
	return asLibraryClass(e, t, sqlalchemyORM, "DeclarativeBase") != nil || t.Kind == eval.Instance && len(e.Named(t.Sym, "__tablename__")) > 0
}

// modelsNamed looks up "app.Model", or a "Model" of the same app or registry. The empty name is the user model.
func modelsNamed(e *eval.Evaluator, from *eval.Unit, name string) []eval.Meaning {
	if name == "" {
		return eval.Just(userModel(e, from))
	}
	if strings.Contains("/"+from.Path, "/migrations/") {
		return nil // a migration's models are rebuilt from history, without their methods
	}
	dot := strings.LastIndexByte(name, '.')
	label, class := name[:max(dot, 0)], name[dot+1:]
	var found []eval.Meaning
	for _, s := range offered(e, keyClass+strings.ToLower(class), from) {
		t := eval.InstanceOf(s)
		var isNamed bool
		switch {
		case isMapped(e, t):
			isNamed = s.Decl().Name == class && strings.Contains(s.Unit.Path, strings.ReplaceAll(label, ".", "/"))
		case label == "":
			isNamed = appOf(s.Unit.Path) == appOf(from.Path) && isDjangoModel(e, t)
		default:
			isNamed = hasLabel(e, s.Unit, label) && isDjangoModel(e, t)
		}
		if m := (eval.Meaning{Syms: []eval.Symbol{s}}); isNamed && s.Unit == from {
			return []eval.Meaning{m}
		} else if isNamed {
			found = append(found, m)
		}
	}
	return found
}

// appOf returns the folder of the Django app that a file of models belongs to.
func appOf(file string) string {
	if at := strings.LastIndex(file, "/models/"); at >= 0 {
		return file[:at]
	}
	return path.Dir(file)
}

// hasLabel reports whether a file's app has a label: the one that it is configured with, or else its folder's name.
func hasLabel(e *eval.Evaluator, u *eval.Unit, label string) bool {
	app := appOf(u.Path)
	if configs := offered(e, keyApp+label, u); len(configs) > 0 {
		return slices.ContainsFunc(configs, func(config eval.Symbol) bool { return path.Dir(config.Unit.Path) == app })
	}
	return path.Base(app) == label
}

// userModel returns the class that AUTH_USER_MODEL names, or Nothing where no file sets it.
func userModel(e *eval.Evaluator, from *eval.Unit) *eval.Type {
	var classes []*eval.Type
	for _, setting := range offered(e, keyUser, from) {
		classes = append(classes, offeredValue(e, setting))
	}
	return eval.UnionOf(classes...)
}

// relationField returns a field as a library's class of that kind, with the model that it leads to.
func relationField(e *eval.Evaluator, field *eval.Type, kind string, target *eval.Type) *eval.Type {
	library := djangoModels
	if kind == "Relationship" {
		library = sqlalchemyORM
	}
	// Packages have their own subclasses of Django's fields.
	mayBeOne := library == djangoModels && (field.Kind == eval.External || derivesFromOutside(e, field)) && isDjangoModel(e, e.Widen(target))
	if !mayBeOne && asLibraryClass(e, field, library, kind) == nil {
		return field
	}
	return libraryInstance(e, library, kind, target)
}

// reverseAccessor returns what the relations that lead to a model give it under a name, or nil.
func reverseAccessor(e *eval.Evaluator, model *eval.Type, name string) []eval.Meaning {
	var types []*eval.Type
	for _, key := range [...]string{name, ownClass} {
		for _, offer := range offered(e, keyAccessor+key, model.Sym.Unit) {
			if t := reverseOf(e, offer, model, name); t != nil {
				types = append(types, t)
			}
		}
	}
	if len(types) == 0 {
		return nil
	}
	return eval.Just(eval.UnionOf(types...))
}

// reverseOf returns what one relation gives a model under a name, or nil.
func reverseOf(e *eval.Evaluator, offer eval.Symbol, model *eval.Type, name string) *eval.Type {
	pair := offeredValue(e, offer)
	if pair.Kind != eval.Tuple || pair.Args[0].Kind != eval.Instance || pair.Args[0].Sym.Unit.Library() == "" {
		return nil
	}
	field, pattern, source := pair.Args[0], pair.Args[1].Text, e.Widen(pair.Args[1])
	target := e.Widen(argumentOf(field))
	if target.Kind != eval.Instance || e.AsInstanceOf(model, target.Sym) == nil {
		return nil
	}
	if pattern != name {
		if source = heirNamed(e, source, pattern, name); source == nil {
			return nil
		}
	} else if argumentOf(field).Kind == eval.Self {
		source = model
	}
	switch field.Sym.Decl().Name {
	case "OneToOneField":
		return source
	case "Relationship":
		return resultOf(e, e.MemberType(eval.InstanceOf(field.Sym, source), "__get__"))
	}
	return computed(e, computedManager, source)
}

// heirNamed returns the model for which a related_name with %(class)s gives this name, or nil.
func heirNamed(e *eval.Evaluator, abstract *eval.Type, pattern, name string) *eval.Type {
	prefix, suffix, _ := strings.Cut(pattern, ownClass)
	class, hasPrefix := strings.CutPrefix(name, prefix)
	class, hasSuffix := strings.CutSuffix(class, suffix)
	if !hasPrefix || !hasSuffix || abstract.Kind != eval.Instance {
		return nil
	}
	for _, s := range offered(e, keyClass+class, abstract.Sym.Unit) {
		if heir := eval.InstanceOf(s); e.AsInstanceOf(heir, abstract.Sym) != nil {
			return heir
		}
	}
	return nil
}
