package api

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// An Element is a part of an XML project file. A nil one is absent, which every method accepts.
type Element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Inner      string     `xml:",innerxml"`
	Children   []*Element `xml:",any"`
}

// XML returns a file's outermost element.
func (in *Inputs) XML(file string) (*Element, error) {
	text, err := in.Text(file)
	root := new(Element)
	if err == nil {
		if !utf8.Valid(text) {
			text, _ = charmap.Windows1252.NewDecoder().Bytes(text) // it maps every byte
		}
		decoder := xml.NewDecoder(bytes.NewReader(text))
		decoder.Entity = xml.HTMLEntity // which Maven accepts
		decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
		err = decoder.Decode(root)
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("it holds no XML element")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(file), err)
	}
	return root, nil
}

// Child returns the first child with a name.
func (e *Element) Child(name string) *Element {
	if e != nil {
		for _, child := range e.Children {
			if child.XMLName.Local == name {
				return child
			}
		}
	}
	return nil
}

// Get returns the text at a path of names.
func (e *Element) Get(path ...string) string {
	for _, name := range path {
		e = e.Child(name)
	}
	if e == nil {
		return ""
	}
	return strings.TrimSpace(e.Text)
}

// Attribute returns an attribute's value, or "".
func (e *Element) Attribute(name string) string {
	for _, attribute := range e.Attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}
