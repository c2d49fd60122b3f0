package manifest

import "cmp"

// Cargo is a Cargo.toml. Its Value is nil if it could not be read.
type Cargo struct{ *Value }

// ParseCargo reads a Cargo.toml.
func ParseCargo(text []byte) (Cargo, error) {
	document, err := TOML(text)
	return Cargo{document}, err
}

// Library returns the name and the root file that the package's library has, if there is one.
func (c Cargo) Library() (name, root string) {
	return cmp.Or(c.Text("lib", "name"), c.Text("package", "name")), cmp.Or(c.Text("lib", "path"), "src/lib.rs")
}

// Binaries returns the usual root file of a program, and those that the manifest names.
func (c Cargo) Binaries() []string { return append(c.Texts("bin", "path"), "src/main.rs") }
