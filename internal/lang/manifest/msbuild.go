package manifest

import (
	"slices"
	"strings"
)

// MSBuild is a .csproj, .props or .targets file, with nothing evaluated.
type MSBuild struct {
	SDK   string
	Steps []Step // in order
}

// A Step is an import, a property or an item. Its Key is its element's name.
type Step struct {
	*Value
	// Group is PropertyGroup or ItemGroup, or "" for an import.
	Group string
	// Conditions are its own and those of the elements around it.
	Conditions []string
}

// ParseMSBuild reads a project file. It returns nil for a broken one.
func ParseMSBuild(text []byte) (*MSBuild, error) {
	root, err := parseXML(text)
	if err != nil {
		return nil, err
	}
	m := &MSBuild{SDK: root.Text("@Sdk")}
	m.addSteps(root, nil)
	return m, nil
}

func (m *MSBuild) addSteps(parent *Value, outer []string) {
	for _, e := range parent.items {
		conditions := slices.Concat(outer, e.Texts("@Condition"))
		switch {
		case strings.HasPrefix(e.Key, "@"):
		case parent.Key == "PropertyGroup" || parent.Key == "ItemGroup":
			m.Steps = append(m.Steps, Step{e, parent.Key, conditions})
		case e.Key == "Import":
			m.Steps = append(m.Steps, Step{e, "", conditions})
		case e.Key == "Otherwise": // no comparison says when it holds
			m.addSteps(e, append(conditions, e.Key))
		case e.Key == "Choose" || e.Key == "When" || strings.HasSuffix(e.Key, "Group"):
			m.addSteps(e, conditions)
		}
	}
}

// Named returns the steps with a name, whatever their conditions.
func (m *MSBuild) Named(name string) []Step {
	return slices.DeleteFunc(slices.Clone(m.Steps), func(s Step) bool { return !strings.EqualFold(s.Key, name) })
}
