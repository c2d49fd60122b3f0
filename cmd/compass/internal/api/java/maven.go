package java

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/internal/base/child"
	"github.com/compass-graph/compass/internal/base/human"
	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

type maven struct{ api.Project }

func (maven) program() string { return "mvn" }

func (m maven) compileCommand() string { return "mvn compile -f " + human.ShellWord(m.Shown) }

// poms returns the project's pom, and its parents as far as they are in the repository.
func (m maven) poms(in *api.Inputs) (chain []manifest.Pom, err error) {
	const maxParents = 20
	for file := m.File; len(chain) == 0 || len(chain) < maxParents && in.Exists(file); {
		pom, err := api.ReadManifest(in, file, manifest.ParsePom)
		if err != nil || chain != nil && !chain[len(chain)-1].IsChildOf(pom) {
			return chain, err
		}
		chain, file = append(chain, pom), filepath.Join(filepath.Dir(file), pom.ParentFile())
	}
	return chain, nil
}

var mavenProperty = lazy.Regexp(`\$\{([^}]*)\}`)

func (m maven) describe(in *api.Inputs) (description, error) {
	chain, err := m.poms(in)
	if err != nil {
		return description{}, err
	}
	if chain[0].Text("packaging") == "pom" {
		return description{}, errors.New("its packaging is pom, so it has no classes: give the pom.xml of one of its modules")
	}
	inherited := func(path ...string) (value string) {
		for _, pom := range chain {
			value = cmp.Or(value, pom.Text(path...))
		}
		return value
	}
	expand := func(text string) string {
		return mavenProperty().ReplaceAllStringFunc(text, func(reference string) string {
			if name := reference[2 : len(reference)-1]; !strings.HasSuffix(name, "basedir") {
				return cmp.Or(inherited("properties", name), reference)
			}
			return "."
		})
	}
	own := func(name string) string { return expand(cmp.Or(chain[0].Coordinate(name), inherited(name))) }
	return description{api.Around("", own("groupId"), ":") + own("artifactId"), own("version"), expand(inherited("build", "sourceDirectory"))}, nil
}

// helpPlugin is fetched, apart from the project, where Maven does not have it yet.
const helpPlugin = "org.apache.maven.plugins:maven-help-plugin:3.5.1"

func (m maven) classesDir(ctx context.Context, in *api.Inputs) (string, error) {
	if _, err := m.poms(in); err != nil {
		return "", err
	}
	in.Nearest(m.Dir(), filepath.Join(".mvn", "maven.config"))
	in.Nearest(m.Dir(), filepath.Join(".mvn", "jvm.config"))
	in.Getenv("MAVEN_ARGS", "MAVEN_OPTS")
	evaluate := func(plugin string) (child.Output, error) {
		return m.run(ctx, m.Dir(), plugin+":evaluate", "-Dexpression=project.build.outputDirectory", "-q", "-DforceStdout", "-f", m.File, "--offline")
	}
	output, err := evaluate("help")
	if text := string(output.Stdout); err != nil && (strings.Contains(text, "prefix 'help'") || strings.Contains(text, "maven-help-plugin")) {
		if output, err = evaluate(helpPlugin); err != nil && ctx.Err() == nil {
			if err = m.fetchHelpPlugin(ctx); err == nil {
				output, err = evaluate(helpPlugin)
			}
		}
	}
	if err != nil && strings.Contains(string(output.Stdout), "in offline mode") {
		return "", api.NotBuilt(fmt.Sprintf("Maven lacks something that the pom needs (%v)", err), m.compileCommand())
	}
	lines := strings.Split(child.Plain(output.Stdout), "\n")
	dir := strings.TrimPrefix(lines[len(lines)-1], "[INFO] [stdout] ") // as Maven 4 prints it
	if err == nil && !filepath.IsAbs(dir) {
		err = fmt.Errorf("mvn gave %q for the output directory", dir)
	}
	return dir, err
}

func (m maven) fetchHelpPlugin(ctx context.Context) error {
	empty, err := os.MkdirTemp("", "compass-api-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(empty) }()
	_, err = m.run(ctx, empty, helpPlugin+":evaluate", "-Dexpression=maven.version", "-q")
	return err
}

func (m maven) run(ctx context.Context, dir string, arguments ...string) (child.Output, error) {
	return child.Run(ctx, child.Command{Program: "mvn", Args: append(arguments, "--batch-mode"), Dir: dir, Timeout: m.Timeouts.Tool})
}
