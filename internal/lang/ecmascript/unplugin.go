package ecmascript

// This file reads the options of unplugin-vue-components and unplugin-auto-import.

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/eval"
)

// offerPlugin offers a plugin's options to each folder that may be its project's, and to
// the neighbouring projects whose files it scans.
func offerPlugin(note eval.Symbol, offers *eval.Offers) {
	offers.Tag(configSpace(), "")
	own := path.Dir(note.Unit.Path)
	for dir := note.Unit.Path; dir != "."; {
		dir = path.Dir(dir)
		offers.Symbol(configSpace(), dir, note.ID)
	}
	for _, written := range noteOptions(note).texts("dirs") {
		dir := path.Join(own, strings.TrimPrefix(written, lower.InFolder))
		for dir != "." && !isBelow(path.Dir(dir), note.Unit.Path) {
			dir = path.Dir(dir)
		}
		if !isBelow(dir, note.Unit.Path) && path.Dir(dir) != own {
			offers.Symbol(configSpace(), dir, note.ID)
		}
	}
}

// pluginImporter returns nil unless a note is a plugin's, and serves the files of a folder.
func (c *checker) pluginImporter(note eval.Symbol, dir string) *importer {
	if note.Decl().Name != lower.ComponentsOptions && note.Decl().Name != lower.AutoImportOptions {
		return nil
	}
	root := c.projectOf(note.Unit.Path)
	if dir != root && (isBelow(dir, note.Unit.Path) || isBelow(root, dir)) {
		return nil
	}
	return eval.Remember(c.Evaluator, note, func() *importer {
		o := noteOptions(note)
		place := func(written string) string { return optionPath(note.Unit, root, path.Join(root, "src"), root, written) }
		if note.Decl().Name == lower.ComponentsOptions {
			return &importer{components: []componentSource{pluginComponents(o, place)}}
		}
		tool := &importer{inTemplates: o["vueTemplate"] == true, listed: map[string]listedImport{}}
		tool.exports = []func(string) bool{scanner(folderGlobs(o["dirs"], place))}
		tool.addPresets(note.Unit, o["imports"])
		for _, name := range o.texts("ignore") {
			tool.listed[name] = listedImport{note.Unit, "node:", name} // it stays the host's
		}
		return tool
	})
}

// addPresets reads a list of "vue", { "module": ["name", ["name", "alias"]] } and { from, imports }.
func (tool *importer) addPresets(config *eval.Unit, presets any) {
	add := func(specifier string, names any) {
		specifier = asSpecifier(specifier)
		for _, item := range itemsOf(names) {
			entry := optionsOf(item)
			if pair := slices.Concat(textsOf(item), entry.texts("name"), entry.texts("as")); len(pair) > 0 {
				tool.listed[pair[min(1, len(pair)-1)]] = listedImport{config, specifier, pair[0]}
			}
		}
	}
	for _, item := range itemsOf(presets) {
		tool.presets = append(tool.presets, textsOf(item)...)
		preset := optionsOf(item)
		if from := preset.text("from"); from != "" {
			add(from, preset["imports"])
			add(from, map[string]any(preset))
			continue
		}
		for _, specifier := range slices.Sorted(maps.Keys(preset)) {
			add(specifier, preset[specifier])
		}
	}
}

// pluginComponents reads the options of unplugin-vue-components.
func pluginComponents(o options, place func(string) string) componentSource {
	var dirs, globs []string
	for _, glob := range o.texts("globs") {
		globs = append(globs, place(glob))
	}
	if _, hasGlobs := o["globs"]; !hasGlobs {
		files := "*.{" + strings.Join(o.texts("extensions", "vue"), ",") + "}"
		if o["deep"] != false {
			files = "**/" + files
		}
		for _, dir := range o.texts("dirs", "src/components") {
			dirs, globs = append(dirs, place(dir)), append(globs, path.Join(place(dir), files))
		}
	}
	for _, glob := range o.texts("globsExclude") {
		globs = append(globs, "!"+place(glob))
	}
	source := componentSource{prefix: len(o.text("prefix"))}
	if len(o.texts("globalNamespaces")) > 0 {
		source.prefix = maxSkipped
	}
	source.isNamed = func(file string, wanted use) bool {
		return wanted.in != lower.OpDynamicTag && isSelected(globs, file) &&
			pascal(o.text("prefix"))+pascal(pluginName(o, dirs, file)) == pascal(wanted.name)
	}
	return source
}

// maxSkipped is the longest start of a name that may precede a folder which the name leaves out.
const maxSkipped = 64

func pluginName(o options, dirs []string, file string) string {
	name := stem(file)
	if o["directoryAsNamespace"] != true {
		if name == "index" {
			return path.Base(path.Dir(file))
		}
		return name
	}
	var names []string
	if at := slices.IndexFunc(dirs, func(dir string) bool { return isBelow(dir, file) }); at >= 0 {
		names = strings.Split(relative(dirs[at], file), "/")
		names = slices.DeleteFunc(names[:len(names)-1], func(folder string) bool { return slices.Contains(o.texts("globalNamespaces"), folder) })
	}
	for i, folder := range names {
		names[i] = notInNamespace().ReplaceAllString(folder, "")
	}
	if !strings.EqualFold(name, "index") {
		names = append(names, name)
	}
	if o["collapseSamePrefixes"] == true {
		names = collapsed(names)
	}
	return strings.Join(names, "-")
}

var notInNamespace = lazy.Regexp(`[^a-zA-Z0-9-]`)
