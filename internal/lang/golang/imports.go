package golang

import (
	"go/build"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// cgoPackage is the import through which cgo names C. It is no package.
const cgoPackage = "C"

// An import evaluates to one of three things: a Module whose Text is a folder of
// the tree; a Module whose Node is a placeholder and whose Text is the path of a
// standard package, which the prelude may know; or an External whose Text is the
// import path.

func isInTree(module *eval.Type) bool {
	return module.Kind == eval.Module && module.Node.Kind == "package"
}

func packageNode(folder string) *graphdoc.Node {
	return &graphdoc.Node{ID: graphdoc.PackageID(folder), Label: folder, Name: path.Base(folder), Kind: "package", FileType: "code", Language: "go"}
}

func hasName(e *eval.Evaluator, module *eval.Type, name string) bool {
	return slices.Contains(e.Tags(packagesIn(module.Text)), name)
}

func (rules) ModuleMember(e *eval.Evaluator, module *eval.Type, name string, _ facts.Mode) []eval.Meaning {
	if !isInTree(module) {
		return outsideMember(e, module.Text, name)
	}
	// The library's own package unsafe only documents its functions, which are built in.
	if path.Base(module.Text) == "unsafe" && name != "Pointer" && setting(e, providerKey(scopeOf(e, module.Text), "")) == path.Dir(module.Text) {
		return outsideMember(e, "unsafe", name)
	}
	names := e.Tags(packagesIn(module.Text))
	return e.Follow(filter(e.Offered(membersOf(module.Text), name), func(s eval.Symbol) bool {
		clause := s.Unit.Facts.Package
		return slices.Contains(names, clause) && (clause != "main" || len(names) == 1) && canSee(e, e.Own(), s.Unit)
	}), nil, 0)
}

func outsideMember(e *eval.Evaluator, importPath, name string) []eval.Meaning {
	if found := e.Builtin(outsideName(importPath, name), 0); len(found) > 0 {
		return found
	}
	return eval.Just(eval.Outside)
}

func setting(e *eval.Evaluator, key string) string {
	return eval.Setting(e, key, func(value []byte) string { return string(value) })
}

// scopeOf returns the module or workspace that a folder is built in, or "".
func scopeOf(e *eval.Evaluator, folder string) string {
	return eval.Remember(e, folder, func() string {
		if scope := setting(e, scopeKey(folder)); scope != "" || folder == "." {
			return scope
		}
		return scopeOf(e, path.Dir(folder))
	})
}

func (rules) Module(e *eval.Evaluator, from *eval.Unit, importPath string, _ facts.Mode) *eval.Type {
	folder := sourceOf(from).folder
	scope := scopeOf(e, folder)
	switch {
	case importPath == cgoPackage:
		return eval.Outside
	case build.IsLocalImport(importPath):
		if module := packageAt(e, path.Join(folder, importPath)); module != nil {
			return module
		}
		return eval.Unknown
	case scope == "":
		return importWithoutModule(e, folder, importPath)
	}
	return eval.Remember(e, [2]string{scope, importPath}, func() *eval.Type { return importInScope(e, scope, importPath) })
}

func packageAt(e *eval.Evaluator, folder string) *eval.Type {
	folder = e.OwnPath(folder)
	if len(e.Tags(packagesIn(folder))) == 0 {
		return nil
	}
	return eval.NamedModule(folder, packageNode(folder))
}

// importInScope takes the module with the longest path that provides the package.
func importInScope(e *eval.Evaluator, scope, importPath string) *eval.Type {
	required, missing := "", false
	for prefix := importPath; required == ""; prefix = prefix[:max(strings.LastIndexByte(prefix, '/'), 0)] {
		switch folder := setting(e, providerKey(scope, prefix)); folder {
		case "":
		case outsideTree:
			required = prefix
		default:
			if module := packageAt(e, path.Join(folder, importPath[len(prefix):])); module != nil {
				return module
			}
			missing = missing || prefix != ""
		}
		if prefix == "" {
			break
		}
	}
	if required != "" || !IsStandard(importPath) {
		if module := packageAt(e, path.Join(scope, "vendor", importPath)); module != nil {
			return module
		}
	}
	if missing && required == "" {
		return eval.Unknown // one of the tree's own, which is not scanned or not generated yet
	}
	return outsidePackage(importPath, required)
}

// importWithoutModule follows the rules of GOPATH: vendor folders, then a folder
// named src around the importer, or else the root.
func importWithoutModule(e *eval.Evaluator, folder, importPath string) *eval.Type {
	for ; ; folder = path.Dir(folder) {
		module := packageAt(e, path.Join(folder, "vendor", importPath))
		if module == nil && (path.Base(folder) == "src" || folder == "." && !IsStandard(importPath)) {
			module = packageAt(e, path.Join(folder, importPath))
		}
		if module != nil {
			return module
		}
		if folder == "." {
			return outsidePackage(importPath, "")
		}
	}
}

// IsStandard applies the go command's test: no dot in the first element.
// IsStandard reports whether an import path has the form of the standard library's.
func IsStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}

func outsidePackage(importPath, module string) *eval.Type {
	if module == "" {
		module = importPath
	}
	name := eval.NameIn("go", module, strings.TrimPrefix(importPath[len(module):], "/"))
	if IsStandard(importPath) {
		return eval.NamedModule(importPath, name.Package).Named(name)
	}
	return &eval.Type{Kind: eval.External, Text: importPath, Node: name.Package, Outside: name}
}

// NameOfType implements eval.TypeNamer, by undoing outsideName.
func (rules) NameOfType(declared eval.Symbol) *eval.OutsideName {
	name := declared.Decl().Name
	at := strings.LastIndexByte(name, '_')
	if at <= 0 || !exported(name[at+1:]) {
		return nil
	}
	return eval.NameIn("go", strings.ReplaceAll(name[:at], "_", "/"), name[at+1:])
}

// linkPackage adds the file's package, and what it depends on. Tests and
// ignored files are left out, since they may import packages that import theirs.
func linkPackage(e *eval.Evaluator) {
	own := e.Own()
	node := packageNode(sourceOf(own).folder)
	e.Share(*node)
	if !sourceOf(own).isImported() {
		return
	}
	for _, ref := range own.Facts.Refs {
		if ref.Kind != facts.Imports {
			break // imports come first
		}
		if module := e.Type(own, ref.Target); isInTree(module) && module.Node.ID != node.ID {
			e.ShareLink(graphdoc.Link{Source: node.ID, Target: module.Node.ID, Relation: graphdoc.DependsOn, Confidence: graphdoc.Extracted})
		}
	}
}
