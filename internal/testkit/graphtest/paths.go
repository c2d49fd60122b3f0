package graphtest

import "net/url"

// WithPaths returns the project keyed by paths. Node and Link take a file's ID for
// its path, which is wrong where the ID percent-encodes a character.
func (p Project) WithPaths() (Project, error) {
	byPath := Project{}
	for id, f := range p {
		path, err := url.PathUnescape(id)
		if err != nil {
			return nil, err
		}
		for i := range f.Nodes {
			f.Nodes[i].SourceFile = path
		}
		for i := range f.Links {
			f.Links[i].SourceFile = path
		}
		byPath[path] = f
	}
	return byPath, nil
}
