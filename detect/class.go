package detect

import (
	"cmp"
	"path"
	"strings"
)

// Class says what a file is, by its name or its #! line. It is a set: setup.py can be both a
// Source and a Manifest.
type Class uint8

// The classes.
const (
	Source Class = 1 << iota
	Manifest
	Document
	Media
	Shortcut // a pointer to a document in an online service

	Unsupported Class = 0
	everyClass        = Shortcut<<1 - 1
)

// Has reports whether c includes any class of other.
func (c Class) Has(other Class) bool { return c&other != 0 }

func (c Class) String() string {
	if c == Unsupported {
		return "unsupported"
	}
	var names []string
	for bit, name := range [...]string{"source", "manifest", "document", "media", "shortcut"} {
		if c.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return strings.Join(names, "+")
}

type classifier struct {
	byExtension, byName, byInterpreter map[string]*Language
	isManifest                         func(base string) bool
}

func newClassifier(options *Options) *classifier {
	c := &classifier{
		byExtension: map[string]*Language{}, byName: map[string]*Language{}, byInterpreter: map[string]*Language{},
		isManifest: options.IsManifest,
	}
	for i := range options.Languages {
		language := &options.Languages[i]
		for _, name := range language.FileNames {
			c.byName[name] = language
		}
		for _, interpreter := range language.Interpreters {
			c.byInterpreter[interpreter] = language
		}
		for _, extension := range language.Extensions {
			c.byExtension[extension] = language
		}
	}
	return c
}

// classify looks at a base name only. A document stays one, also where a language reads it.
func (c *classifier) classify(slashPath string) File {
	name := slashPath[strings.LastIndexByte(slashPath, '/')+1:]
	extension := strings.ToLower(path.Ext(name))
	file := File{Path: slashPath, Class: classOfExtension(extension), Language: cmp.Or(c.byName[name], c.byExtension[extension])}
	if file.Language != nil && file.Class == Unsupported {
		file.Class = Source
	}
	if c.isManifest != nil && c.isManifest(name) {
		file.Class |= Manifest
	}
	file.mayBeScript = file.Class == Unsupported && extension == "" && len(c.byInterpreter) > 0
	return file
}

func classOfExtension(extension string) Class {
	switch extension {
	case ".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt", ".html", ".htm",
		".pdf", ".docx", ".xlsx", ".pptx":
		return Document
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg",
		".mp3", ".wav", ".m4a", ".ogg", ".flac", ".mp4", ".mov", ".webm", ".mkv":
		return Media
	case ".gdoc", ".gsheet", ".gslides":
		return Shortcut
	}
	return Unsupported
}
