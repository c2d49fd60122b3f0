package modules

import (
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// satisfies reports whether a version is in a range as npm writes them. A tag or a URL is no range.
func satisfies(version, written string) bool {
	return slices.ContainsFunc(strings.Split(written, "||"), func(alternative string) bool {
		if from, to, ok := strings.Cut(alternative, " - "); ok {
			alternative = ">=" + from + " <=" + to
		}
		// A prerelease is only in a range that names a prerelease of the same version.
		release, _, isPrerelease := strings.Cut(version, "-")
		if isPrerelease && !strings.Contains(alternative, release+"-") {
			return false
		}
		operator := ""
		for _, term := range strings.Fields(alternative) {
			bound := strings.TrimLeft(term, "<>=~^")
			if operator += strings.TrimSuffix(term, bound); bound == "" {
				continue
			} else if !meets("v"+version, operator, strings.TrimPrefix(bound, "v")) {
				return false
			}
			operator = ""
		}
		return semver.IsValid("v" + version)
	})
}

// meets compares a version with a bound that may be partial, as 1.2 and 1.x are.
func meets(version, operator, bound string) bool {
	parts := strings.SplitN(bound, ".", 3)
	if at := slices.IndexFunc(parts, func(part string) bool { return part == "x" || part == "X" || part == "*" }); at == 0 {
		return operator != "<" && operator != ">"
	} else if at > 0 {
		parts = parts[:at]
	}
	low := "v" + strings.Join(parts, ".")
	if !semver.IsValid(low) {
		return false
	}
	// order compares the version with all those that share the bound's first parts.
	order := func(shared int) int {
		if shared == 3 || semver.Compare(version, low) < 0 {
			return semver.Compare(version, low)
		} else if strings.HasPrefix(version, "v"+strings.Join(parts[:shared], ".")+".") {
			return 0
		}
		return 1
	}
	switch operator {
	case "^": // up to the first part that is not zero
		shared := 1
		for shared < len(parts) && parts[shared-1] == "0" {
			shared++
		}
		return order(shared) == 0
	case "~", "~>":
		return order(min(2, len(parts))) == 0
	case "":
		operator = "="
	}
	return strings.Contains(operator, [...]string{"<", "=", ">"}[order(len(parts))+1])
}

// suitsCompiler reports whether a range of typesVersions takes in today's compiler, whose exact version is unknown.
func suitsCompiler(written string) bool { return satisfies("99.0.0", written) }
