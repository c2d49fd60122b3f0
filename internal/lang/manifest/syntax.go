package manifest

// This file turns the syntaxes that several formats share into Values.

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/charmap"
)

// maxContainers bounds the depth of the JSON parser, which recurses with no limit of its own.
const maxContainers = 100_000

var errEmpty = errors.New("it is empty")

// JSON reads JSON that may have comments and trailing commas.
func JSON(text []byte) (*Value, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errEmpty
	}
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxContainers {
		return nil, fmt.Errorf("not read: more than %d arrays and objects", maxContainers)
	}
	// A line comment must end in a newline, which the file may lack.
	root, err := hujson.Parse(append(slices.Clip(text), '\n'))
	if err != nil {
		return nil, invalid("JSON", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	line, counted := 1, 0
	lineAt := func(offset int) int { // the offsets only grow
		line, counted = line+bytes.Count(text[counted:offset], []byte("\n")), offset
		return line
	}
	var convert func(hujson.Value) *Value
	convert = func(written hujson.Value) *Value {
		v := &Value{Line: lineAt(written.StartOffset)}
		switch value := written.Value.(type) {
		case *hujson.Object:
			v.Kind = Table
			for _, member := range value.Members {
				v.add(member.Name.Value.(hujson.Literal).String(), convert(member.Value))
			}
		case *hujson.Array:
			v.Kind = List
			for _, element := range value.Elements {
				v.add("", convert(element))
			}
		case hujson.Literal:
			if v.Kind, v.Literal = Scalar, value.String(); value.Kind() == '"' {
				v.Kind = String
			} else if value.Kind() == 'n' {
				v.Kind, v.Literal = Null, ""
			}
		}
		v.EndLine = lineAt(written.EndOffset)
		return v
	}
	return convert(root), nil
}

// invalid takes the line out of a parser's message, which is the only place that has it.
func invalid(format, message string) (f Fault) {
	message = strings.TrimSpace(strings.TrimPrefix(message, "unmarshal errors:"))
	if _, err := fmt.Sscanf(message, "line %d", &f.Line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	f.Message = "invalid " + format + ": " + message
	return f
}

// TOML reads TOML. The members of a table are sorted.
func TOML(text []byte) (*Value, error) {
	var document map[string]any
	err := toml.Unmarshal(text, &document)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return nil, Fault{line, err.Error()}
	}
	return decoded(document), err
}

// YAML reads YAML. The members of a table are sorted.
func YAML(text []byte) (*Value, error) {
	var document map[string]any
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, invalid("YAML", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	return decoded(document), nil
}

func decoded(value any) *Value {
	v := &Value{Kind: Table}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			v.add(key, decoded(value[key]))
		}
	case []any:
		v.Kind = List
		for _, item := range value {
			v.add("", decoded(item))
		}
	case string:
		v.Kind, v.Literal = String, value
	default:
		v.Kind, v.Literal = Scalar, fmt.Sprint(value)
	}
	return v
}

// DecodeXML is xml.Unmarshal for a text that Maven or MSBuild accepts.
func DecodeXML(text []byte, into any) error {
	if !utf8.Valid(text) {
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text) // it maps every byte
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil } // it is UTF-8 by now
	err := decoder.Decode(into)
	if fault, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return Fault{fault.Line, fault.Msg}
	} else if errors.Is(err, io.EOF) {
		return errors.New("it holds no XML element")
	}
	return err
}

type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []element  `xml:",any"`
}

// parseXML makes a table of each element. An attribute's key is its name after an '@'.
func parseXML(text []byte) (*Value, error) {
	var root element
	if err := DecodeXML(text, &root); err != nil {
		return nil, err
	}
	return root.value(), nil
}

func (e element) value() *Value {
	v := &Value{Kind: Table, Literal: strings.TrimSpace(e.Text)}
	for _, attribute := range e.Attributes {
		v.add("@"+attribute.Name.Local, &Value{Kind: String, Literal: attribute.Value})
	}
	for _, child := range e.Children {
		v.add(child.XMLName.Local, child.value())
	}
	return v
}
