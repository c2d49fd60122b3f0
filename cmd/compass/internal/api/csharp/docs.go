package csharp

import (
	"cmp"
	"encoding/xml"
	"strings"
)

// docText turns a doc comment's XML into text: a line for each section or paragraph, and a plain name for each link.
func docText(comment string) string {
	decoder := xml.NewDecoder(strings.NewReader("<doc>" + comment + "</doc>"))
	decoder.Strict = false
	var text strings.Builder
	var link string // stands for an element, unless that has text
	inCode := false
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch t := token.(type) {
		case xml.CharData:
			if link = ""; inCode {
				text.Write(t)
			} else {
				text.WriteString(strings.ReplaceAll(string(t), "\n", " "))
			}
		case xml.StartElement:
			target := ""
			for _, attribute := range t.Attr {
				if target == "" && attribute.Name.Local == "cref" {
					target = linkedName(attribute.Value)
				}
				target = cmp.Or(target, attribute.Value)
			}
			switch name := t.Name.Local; name {
			case "see", "paramref", "typeparamref":
				link = target
			case "param", "typeparam", "exception", "seealso":
				text.WriteString("\n" + target + ": ")
			case "returns", "value":
				text.WriteString("\n" + name + ": ")
			case "summary", "remarks", "example", "para", "item", "br", "code":
				text.WriteString("\n")
				inCode = name == "code"
			}
		case xml.EndElement:
			text.WriteString(link)
			if link = ""; t.Name.Local == "para" || t.Name.Local == "code" {
				text.WriteString("\n")
				inCode = false
			}
		}
	}
	var lines []string
	for line := range strings.Lines(text.String()) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}

// linkedName takes a cref as it is written, or as a documentation ID.
func linkedName(cref string) string {
	cref, _, _ = strings.Cut(cref, "(")
	cref = strings.TrimSuffix(cref, ".#ctor")
	cref = cref[strings.LastIndexAny(cref, ".:")+1:]
	if generics := strings.IndexAny(cref, "`{"); generics >= 0 {
		return cref[:generics]
	}
	return cref
}
