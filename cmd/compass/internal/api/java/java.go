// Package java extracts the public API of a Java project.
//
// The compiled tier asks Maven or Gradle where the class files are, reads them, and takes Javadoc
// and parameter names from the sources. The source tier reads only those. Both spell a type by its
// simple name, after those of the types around it.
package java

import (
	"context"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
)

// A build is what differs between Maven and Gradle.
type build interface {
	program() string
	// describe reads the project's files, and runs nothing.
	describe(*api.Inputs) (description, error)
	// classesDir runs the build tool, and shows the Inputs all that can change its answer.
	classesDir(context.Context, *api.Inputs) (string, error)
	compileCommand() string
}

type description struct {
	name, version string
	sourceDir     string // a slash path from the project's folder, or "" for the usual one
}

// Maven returns the tiers of the project whose pom.xml is given.
func Maven(p api.Project) api.Composite { return tiers(p, maven{p}) }

// Gradle returns the tiers of the project whose build.gradle or build.gradle.kts is given.
func Gradle(p api.Project) api.Composite { return tiers(p, gradle{p}) }

func tiers(p api.Project, b build) api.Composite {
	return api.Composite{Project: p, Compiled: compiled{syntax, p, b}, Source: source{syntax, p, b}}
}
