// Package jvm holds what Java, Kotlin and Scala share: their packages, their
// primitive types, and the modules that Maven, Gradle and sbt make of a tree.
//
// A build script is read, never run. So only a pom can say that a module does not
// see another; otherwise dependencies just decide among classes of one name.
package jvm

import (
	"path"
	"strings"
	"sync"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

const builtins = " Any Array AssertionError AutoCloseable Boolean Byte Char CharSequence Character Class ClassLoader Cloneable Comparable " +
	"Deprecated Double Enum Error Exception Float FunctionalInterface IllegalArgumentException IllegalStateException Int Integer " +
	"InterruptedException Iterable Long Math NullPointerException Number NumberFormatException Object Override Record Runnable " +
	"RuntimeException SafeVarargs Short String StringBuffer StringBuilder SuppressWarnings System Thread ThreadLocal Throwable Unit " +
	"UnsupportedOperationException Void "

// Platform returns the one that the languages share.
var Platform = sync.OnceValue(func() *nominal.Platform {
	return &nominal.Platform{
		Name: "jvm", Builtins: builtins,
		Widens: map[string][]string{
			"_byte": {"_short", "_int", "_long", "_float", "_double"}, "_short": {"_int", "_long", "_float", "_double"},
			"_char": {"_int", "_long", "_float", "_double"}, "_int": {"_long", "_float", "_double"},
			"_long": {"_float", "_double"}, "_float": {"_double"}, "_double": nil,
		},
		Boxes: map[string]string{
			"_boolean": "Boolean", "_byte": "Byte", "_short": "Short", "_char": "Character",
			"_int": "Integer", "_long": "Long", "_float": "Float", "_double": "Double",
		},
	}
})

var project = &lang.Project{Name: "jvm", IsManifest: isManifest, Load: loadProject}

// Project returns the one that the languages share.
func Project() *lang.Project { return project }

// IsTest goes by the source set, as in src/test or src/jvmTest, and else by the class's name.
func IsTest(file string) bool {
	if _, below, ok := strings.Cut("/"+file, "/src/"); ok {
		if set, _, _ := strings.Cut(below, "/"); strings.HasPrefix(set, "test") || strings.HasSuffix(set, "Test") || set == "it" {
			return true
		} else if set == "main" || strings.HasSuffix(set, "Main") {
			return false
		}
	}
	name := strings.TrimSuffix(file, path.Ext(file))
	return strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests") || strings.Contains("/"+file, "/test/")
}
