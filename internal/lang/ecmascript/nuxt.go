package ecmascript

// This file says what Nuxt imports automatically, from an application and its layers.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// nuxtSpace holds Nuxt's config files by their own folder. One in layers/NAME is also under layers/*.
func nuxtSpace() eval.Space { return eval.SpaceOf("ecmascript", "nuxt") }

// appSpace has a tag while the app/ folder below dir has the sources, as in Nuxt 4.
func appSpace(dir string) eval.Space { return eval.SpaceOf("ecmascript", "nuxt app", dir) }

func offerToNuxt(u *eval.Unit, o options, offers *eval.Offers) {
	names := strings.Split(u.Path, "/")
	for i, name := range names[:len(names)-1] {
		// Nuxt 3 kept the router's options in app/, so Nuxt doesn't count them.
		if name == "app" && !strings.HasPrefix(names[i+1], "router.options") {
			offers.Tag(appSpace(path.Clean(path.Join(names[:i]...))), "")
		}
	}
	if stem(u.Path) != "nuxt.config" {
		return
	}
	dir := path.Dir(u.Path)
	offers.Tag(configSpace(), "")
	offers.Symbol(nuxtSpace(), dir, facts.Root)
	if path.Base(path.Dir(dir)) == "layers" {
		offers.Symbol(nuxtSpace(), path.Dir(dir)+"/*", facts.Root)
	}
	for _, layer := range o.texts("extends") { // the files of a layer see the whole application
		if folder := layerFolder(dir, layer); folder != "" {
			offers.Symbol(configSpace(), folder, facts.Root)
		}
	}
}

// layerFolder returns the folder that an entry of `extends` names, or "" for a package.
func layerFolder(dir, layer string) string {
	if layer = asSpecifier(layer); !strings.HasPrefix(layer, ".") {
		return ""
	}
	return path.Join(dir, layer)
}

// nuxtImporters returns what a file gets from each application whose folder, or whose layer's, is dir.
func (c *checker) nuxtImporters(dir, file string) (found []*importer) {
	apps := slices.DeleteFunc(slices.Clone(c.Offered(configSpace(), dir)), func(s eval.Symbol) bool { return s.ID != facts.Root })
	if len(apps) == 0 && path.Base(path.Dir(dir)) == "layers" {
		apps = c.Offered(nuxtSpace(), path.Dir(path.Dir(dir)))
	}
	if len(apps) == 0 {
		apps = c.Offered(nuxtSpace(), dir)
	}
	for _, app := range apps {
		layers := eval.Remember(c.Evaluator, app, func() []nuxtLayer { return c.nuxtLayers(nil, app.Unit) })
		isServer := slices.ContainsFunc(layers, func(l nuxtLayer) bool { return isBelow(l.server, file) })
		isShared := slices.ContainsFunc(layers, func(l nuxtLayer) bool { return isBelow(l.shared, file) })
		found = append(found, nuxtImporter(layers, !isServer && !isShared, isServer))
	}
	return found
}

// A nuxtLayer is an application's own folder, or one that it extends.
type nuxtLayer struct {
	config                       *eval.Unit
	options                      options
	root, source, server, shared string
}

// nuxtLayers adds the layer of a config file to a list, and then those that it overrides.
func (c *checker) nuxtLayers(layers []nuxtLayer, config *eval.Unit) []nuxtLayer {
	if slices.ContainsFunc(layers, func(l nuxtLayer) bool { return l.config == config }) {
		return layers
	}
	l := nuxtLayer{config: config, root: path.Dir(config.Path)}
	for _, notes := range c.Named(config.Root(), lower.Notes) {
		for _, note := range c.Named(notes, lower.NuxtOptions) {
			l.options = noteOptions(note)
		}
	}
	l.source = c.finder.NuxtSources(l.root)
	serverBase := l.source // as in Nuxt 3
	if l.source == path.Join(l.root, "app") {
		serverBase = l.root
	}
	l.server = path.Join(serverBase, "server")
	if written := l.options.text("serverDir"); written != "" {
		l.server = l.inRoot(written)
	}
	l.shared = path.Join(l.root, cmp.Or(optionsOf(l.options["dir"]).text("shared"), "shared"))
	layers = append(layers, l)

	for _, local := range slices.Backward(c.Offered(nuxtSpace(), path.Join(l.root, "layers/*"))) {
		layers = c.nuxtLayers(layers, local.Unit)
	}
	for _, written := range l.options.texts("extends") {
		folder := layerFolder(l.root, written)
		if folder == "" {
			entry := c.finder.Find(config.Path, written).File
			if entry = cmp.Or(entry, c.finder.Find(config.Path, written+"/nuxt.config").File); entry == "" {
				continue
			}
			folder = path.Dir(entry)
		}
		for _, extended := range c.Offered(nuxtSpace(), folder) {
			layers = c.nuxtLayers(layers, extended.Unit)
		}
	}
	return layers
}

// inSource places a path from the options, of which a relative one starts at the sources.
func (l *nuxtLayer) inSource(written string) string {
	return optionPath(l.config, l.root, l.source, l.source, written)
}

func (l *nuxtLayer) inRoot(written string) string {
	return optionPath(l.config, l.root, l.source, l.root, written)
}

// nuxtIgnores returns the globs of the files that Nuxt never scans.
func nuxtIgnores() []string { return []string{"!**/-*", "!**/*.{spec,test,stories}.*"} }

// nuxtImporter serves the application's code, the server's, or else the code that they share.
func nuxtImporter(layers []nuxtLayer, isApp, isServer bool) *importer {
	tool := &importer{isNuxt: true, inTemplates: true, listed: map[string]listedImport{}}
	hasPinia := slices.ContainsFunc(layers, func(l nuxtLayer) bool {
		return slices.ContainsFunc(itemsOf(l.options["modules"]), func(item any) bool { return slices.Contains(textsOf(item), "@pinia/nuxt") })
	})
	for _, l := range slices.Backward(layers) {
		imports := optionsOf(l.options["imports"])
		globs := []string{path.Join(l.shared, "{utils,types}/*")}
		switch {
		case isServer:
			imports = optionsOf(optionsOf(l.options["nitro"])["imports"])
			globs = append(append(globs, path.Join(l.server, "utils/**")), folderGlobs(imports["dirs"], l.inRoot)...)
		case isApp:
			globs = append(append(globs, path.Join(l.source, "{composables,utils}/*")), folderGlobs(imports["dirs"], l.inSource)...)
			for _, dir := range optionsOf(l.options["pinia"]).texts("storesDirs", "stores") {
				if hasPinia {
					globs = append(globs, folderGlobs(dir, l.inSource)...)
					globs = append(globs, folderGlobs(dir, l.inRoot)...) // which of the two depends on the module's version
				}
			}
			tool.presets = []string{"vue", "pinia"}
			tool.components = slices.Insert(tool.components, 0, l.components())
		}
		tool.isExplicit = imports["autoImport"] == false
		if imports["scan"] != false {
			tool.exports = slices.Insert(tool.exports, 0, scanner(append(globs, nuxtIgnores()...)))
		}
		if isApp || isServer {
			tool.addPresets(l.config, imports["presets"])
			tool.addPresets(l.config, imports["imports"])
		}
	}
	return tool
}

func (l *nuxtLayer) components() (source componentSource) {
	written, isSet := l.options["components"]
	if listed, ok := optionsOf(written)["dirs"]; ok {
		written = listed
	} else if !isSet || written == true {
		written = []any{"components/islands", map[string]any{"path": "components/global", "global": true}, "components"}
	}
	var dirs []options
	for _, item := range itemsOf(written) {
		dir := options{"path": item}
		maps.Copy(dir, optionsOf(item))
		if dir.text("path") != "" {
			dir["path"] = l.inSource(dir.text("path"))
			dirs, source.prefix = append(dirs, dir), max(source.prefix, len(dir.text("prefix")))
		}
	}
	slices.SortStableFunc(dirs, func(a, b options) int { return strings.Count(b.text("path"), "/") - strings.Count(a.text("path"), "/") })
	source.isNamed = func(file string, wanted use) bool {
		at := slices.IndexFunc(dirs, func(dir options) bool { return isBelow(dir.text("path"), file) })
		return at >= 0 && isNuxtComponent(dirs[at], file, wanted)
	}
	return source
}

// isNuxtComponent reports whether a file has a name, by the options of the folder that it is in.
func isNuxtComponent(dir options, file string, wanted use) bool {
	inDir := relative(dir.text("path"), file)
	globs := slices.Concat(dir.texts("pattern", "**"), nuxtIgnores(), []string{"!**/*{M,.m,-m}ixin.{js,ts,jsx,tsx}"})
	for _, ignored := range dir.texts("ignore") {
		globs = append(globs, "!"+ignored)
	}
	extensions := dir.texts("extensions")
	hasExtension := extensions == nil || slices.Contains(extensions, path.Ext(file)) || slices.Contains(extensions, strings.TrimPrefix(path.Ext(file), "."))
	isGlobal := dir["global"] == true || strings.Contains(path.Base(file), ".global.")
	if !isSelected(globs, inDir) || !hasExtension || isDeclarationFile(file) || wanted.in == lower.OpDynamicTag && !isGlobal {
		return false
	}
	folders, name := wordsOf(dir.text("prefix")), componentStem(file)
	if dir["pathPrefix"] != false {
		folders = append(folders, wordsOf(path.Dir(inDir))...)
	}
	if strings.EqualFold(name, "index") {
		if name = ""; dir["pathPrefix"] == false {
			name = path.Base(path.Dir(file))
		}
	}
	words := nuxtWords(folders, wordsOf(name))
	return joinPascal(words) == pascal(wanted.name) || strings.ToLower(strings.Join(words, "-")) == wanted.name
}

// These modules have all that Nuxt would import automatically.
const (
	nuxtImports    = "#imports"
	nuxtComponents = "#components"
)

// nuxtModule returns the module #imports or #components, as a file of a Nuxt application sees it, or nil.
func (c *checker) nuxtModule(from *eval.Unit, specifier string) *eval.Type {
	if specifier != nuxtImports && specifier != nuxtComponents || !slices.ContainsFunc(c.importers(from), func(tool *importer) bool { return tool.isNuxt }) {
		return nil
	}
	return eval.NamedModule(specifier+" "+from.Path, nil)
}

// nuxtExport looks a name up in a module that nuxtModule made, and returns nil for any other.
func (c *checker) nuxtExport(module *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	var found []eval.Meaning
	switch specifier, file, _ := strings.Cut(module.Text, " "); {
	case !strings.HasPrefix(specifier, "#") || c.File(file) == nil:
		return nil
	case specifier == nuxtImports:
		found = c.autoImported(c.File(file), use{specifier, name, mode})
	default:
		found = c.autoComponent(c.File(file), use{specifier, name, mode})
	}
	if len(found) == 0 {
		return eval.Just(eval.Outside)
	}
	return found
}

// linkNuxtModule links an import from one of Nuxt's modules to the files that its names come from.
func (c *checker) linkNuxtModule(ref facts.Ref) {
	own := c.Own()
	specifier := own.Facts.Text(own.Facts.Expr(ref.Target))
	if specifier != nuxtImports && specifier != nuxtComponents {
		return
	}
	for _, s := range c.Children(own.Root()) {
		x := own.Facts.Expr(s.Decl().Type)
		if s.Decl().Kind != facts.Alias || x.Op != facts.OpMember || x.X != ref.Target {
			continue
		}
		c.Meanings(own, s.Decl().Type)
		for _, file := range c.conventions[use{specifier, own.Facts.Text(x), 0}].imported {
			c.linkFile(ref.Kind, file, ref.Line, ruleAutoImport)
		}
	}
}
