package csharp

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

// A project is what can be told from MSBuild's files without MSBuild.
type project struct {
	in         *api.Inputs
	dir        string
	framework  string            // fixed for the second reading
	properties map[string]string // by their names in lower case
	items      []manifest.Step
	imported   map[string]bool
}

// readProject reads the files twice, as MSBuild does: to learn the frameworks, and then for the highest.
func readProject(in *api.Inputs, file string) (p *project, err error) {
	framework := ""
	for range 2 {
		p = &project{in: in, dir: filepath.Dir(file), framework: framework, imported: map[string]bool{}, properties: map[string]string{
			"configuration": cmp.Or(in.Getenv("Configuration"), "Debug"), "platform": "AnyCPU", "targetframework": framework,
			"msbuildprojectname": strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), "msbuildprojectdirectory": filepath.Dir(file),
		}}
		for _, part := range []string{in.Nearest(p.dir, "Directory.Build.props"), file, in.Nearest(p.dir, "Directory.Build.targets")} {
			if err := p.read(part); err != nil {
				return nil, err
			}
		}
		framework = cmp.Or(p.properties["targetframework"], highest(p.properties["targetframeworks"]))
	}
	return p, nil
}

func (p *project) read(file string) error {
	if p.imported[file] || !p.in.Exists(file) {
		return nil
	}
	p.imported[file] = true
	written, err := api.ReadManifest(p.in, file, manifest.ParseMSBuild)
	if err != nil {
		return err
	}
	for _, step := range written.Steps {
		p.properties["msbuildthisfiledirectory"] = filepath.Dir(file) + "/"
		switch name := strings.ToLower(step.Key); {
		case step.Group == "": // an import's condition is most often that its file exists
			if err := p.read(p.importedFile(filepath.Dir(file), step.Text("@Project"))); err != nil {
				return err
			}
		case slices.ContainsFunc(step.Conditions, func(condition string) bool { return !p.holds(condition) }):
		case step.Group == "ItemGroup":
			p.items = append(p.items, step)
		case name != "targetframework" || p.framework == "":
			p.properties[name] = p.expand(step.Text())
		}
	}
	return nil
}

var fileAbove = lazy.Regexp(`Get(?:PathOfFileAbove|DirectoryNameOfFileAbove)\(.*?([\w.]+\.(?:props|targets))`)

func (p *project) importedFile(dir, written string) string {
	if match := fileAbove().FindStringSubmatch(written); match != nil {
		return p.in.Nearest(filepath.Dir(dir), match[1])
	}
	file := strings.ReplaceAll(p.expand(written), `\`, "/")
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(dir, file)
}

var (
	property   = lazy.Regexp(`\$\((\w+)\)`)
	comparison = lazy.Regexp(`^[\s(]*'?([^']*?)'?\s*([=!])=\s*'?([^']*?)'?[\s)]*$`)
)

func (p *project) expand(text string) string {
	return property().ReplaceAllStringFunc(text, func(reference string) string { return p.properties[strings.ToLower(reference[2:len(reference)-1])] })
}

// holds evaluates a Condition of comparisons. Anything else, such as a function, is taken as false.
func (p *project) holds(condition string) bool {
	condition = strings.ToLower(p.expand(condition))
	fails := func(term string) bool {
		match := comparison().FindStringSubmatch(term)
		return match == nil || (match[1] == match[3]) != (match[2] == "=")
	}
	return condition == "" || slices.ContainsFunc(strings.Split(condition, " or "), func(terms string) bool {
		return !slices.ContainsFunc(strings.Split(terms, " and "), fails)
	})
}

func (p *project) identity() (name, version string) {
	get := p.properties
	return cmp.Or(get["packageid"], get["assemblyname"], get["msbuildprojectname"]),
		cmp.Or(get["version"], cmp.Or(get["versionprefix"], "1.0.0")+api.Around("-", get["versionsuffix"], ""))
}

// sources returns the slash paths of the files that are compiled.
func (p *project) sources() (files []string) {
	if !strings.EqualFold(p.properties["enabledefaultcompileitems"], "false") {
		files = slices.DeleteFunc(p.in.Find(p.dir, []string{"*.cs"}, ".*"), func(file string) bool {
			return strings.HasPrefix(file, "bin/") || strings.HasPrefix(file, "obj/")
		})
	}
	patterns := func(item manifest.Step, attribute string) []string {
		if item.Key != "Compile" {
			return nil
		}
		return strings.FieldsFunc(strings.ReplaceAll(p.expand(item.Text("@"+attribute)), `\`, "/"), func(r rune) bool { return r == ';' })
	}
	for _, item := range p.items {
		for _, pattern := range patterns(item, "Include") {
			base, rest := doublestar.SplitPattern(pattern)
			if !filepath.IsAbs(base) {
				for _, file := range p.in.Find(filepath.Join(p.dir, base), []string{path.Base(rest)}, "bin", "obj", ".*") {
					if doublestar.MatchUnvalidated(rest, file) {
						files = append(files, path.Join(base, file))
					}
				}
			}
		}
		for _, pattern := range patterns(item, "Remove") {
			files = slices.DeleteFunc(files, func(file string) bool { return doublestar.MatchUnvalidated(path.Clean(pattern), file) })
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// symbols returns those that #if finds defined.
func (p *project) symbols() map[string]bool {
	f := parseFramework(p.framework)
	names := append(strings.Split(p.properties["defineconstants"], ";"), "TRACE", "true", f.family,
		strings.ToUpper(p.properties["configuration"]), strings.ToUpper(f.platform))
	orGreater := func(prefix string, versions ...int) { // as major*100 + minor
		for _, v := range versions {
			name := fmt.Sprintf("%s%d_%d", prefix, v/100, v%100)
			if f.family == "NETFRAMEWORK" {
				name = prefix + strings.TrimSuffix(fmt.Sprint(v), "0")
			}
			if own := f.major*100 + f.minor; v == own {
				names = append(names, name, name+"_OR_GREATER")
			} else if v < own {
				names = append(names, name+"_OR_GREATER")
			}
		}
	}
	switch f.family {
	case "NETFRAMEWORK":
		orGreater("NET", 200, 350, 400, 450, 451, 452, 460, 461, 462, 470, 471, 472, 480, 481)
	case "NETSTANDARD":
		orGreater("NETSTANDARD", 100, 101, 102, 103, 104, 105, 106, 200, 201)
	case "NETCOREAPP":
		orGreater("NETCOREAPP", 100, 101, 200, 201, 202, 300, 301)
		for major := 5; major <= min(f.major, 99); major++ {
			orGreater("NET", major*100)
			names = append(names, "NET")
		}
	}
	defined := map[string]bool{}
	for _, name := range names {
		defined[strings.TrimSpace(name)] = true
	}
	return defined
}
