package accuracy

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"
)

// askGo type-checks each module of the tree, with its tests, for the host's
// platform. Cgo is off, since it would replace files with generated ones.
func askGo(ctx context.Context, t tree) ([]record, error) {
	c := goChecker{tree: t, positions: token.NewFileSet(), done: map[string]bool{}, localFields: map[place]bool{}}
	for _, module := range goModules(t) {
		if err := c.checkModule(ctx, filepath.Join(t.root, module)); err != nil {
			return nil, err
		}
	}
	c.checkImplements()
	c.excuseLocalFields()
	return c.records, nil
}

func (c *goChecker) checkModule(ctx context.Context, folder string) (err error) {
	config := &packages.Config{
		Context: ctx, Dir: folder, Fset: c.positions, Tests: true, ParseFile: c.parse,
		Mode: packages.LoadAllSyntax, Env: append(os.Environ(), "CGO_ENABLED=0"),
	}
	// Away from its toolchain, a copy of the standard library would import the original.
	if manifest, _ := os.ReadFile(filepath.Join(folder, "go.mod")); modfile.ModulePath(manifest) == "std" {
		goroot, setupErr := os.MkdirTemp("", "compass-goroot-")
		if setupErr != nil {
			return setupErr
		}
		defer func() { err = errors.Join(err, os.RemoveAll(goroot)) }()
		c.link, c.linked = filepath.Join(goroot, "src"), folder
		if err := linkToolchain(ctx, goroot, folder); err != nil {
			return err
		}
		config.Dir, config.Env = c.link, append(config.Env, "GOROOT="+goroot)
	}
	loaded, err := packages.Load(config, "./...")
	if err != nil {
		return err
	}
	loaded = slices.Collect(packages.Postorder(loaded)) // "./..." leaves out vendored packages
	slices.SortFunc(loaded, func(a, b *packages.Package) int { return strings.Compare(a.ID, b.ID) })
	for _, pkg := range loaded {
		c.checkPackage(pkg)
	}
	return nil
}

// linkToolchain makes goroot the installed toolchain, but with another standard library.
func linkToolchain(ctx context.Context, goroot, library string) error {
	output, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	err = os.Symlink(library, filepath.Join(goroot, "src"))
	for _, name := range []string{"pkg", "lib", "go.env"} {
		err = errors.Join(err, os.Symlink(filepath.Join(strings.TrimSpace(string(output)), name), filepath.Join(goroot, name)))
	}
	return err
}

// parse drops the bodies of functions outside the tree, which decide nothing inside it.
func (c *goChecker) parse(positions *token.FileSet, filename string, text []byte) (*ast.File, error) {
	syntax, err := parser.ParseFile(positions, filename, text, parser.AllErrors|parser.ParseComments|parser.SkipObjectResolution)
	if _, scanned := c.relative(filename); !scanned {
		for _, decl := range syntax.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				function.Body = nil
			}
		}
	}
	return syntax, err
}

// goModules returns the folders to load: those of the go.mod files that the go
// command doesn't ignore, and the root for files that have none.
func goModules(t tree) []string {
	var modules []string
	for _, file := range t.files {
		folder := path.Dir(file)
		if strings.Contains("/"+folder+"/", "/testdata/") || strings.Contains("/"+folder, "/_") || strings.Contains("/"+folder+"/", "/vendor/") {
			continue
		}
		for ; folder != "."; folder = path.Dir(folder) {
			if _, err := os.Stat(filepath.Join(t.root, folder, "go.mod")); err == nil {
				break
			}
		}
		modules = append(modules, folder)
	}
	slices.Sort(modules)
	return slices.Compact(modules)
}
