package document

// Office files are read with archive/zip and encoding/xml, as only their text is
// wanted. The usual library for xlsx would add 2 ms to the start of every command.

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
)

// An office is a docx, pptx or xlsx file, and the text so far.
type office struct {
	*zip.Reader
	unzipped int
	text     strings.Builder
}

func officeText(extension string, data []byte) (string, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", fmt.Errorf("it is encrypted, damaged or no %s file", extension)
	}
	o := &office{Reader: archive}
	switch extension {
	case ".docx":
		err = o.paragraphs("word/document.xml")
		for _, notes := range [...]string{"word/footnotes.xml", "word/endnotes.xml"} {
			if _, absent := fs.Stat(o, notes); err == nil && absent == nil {
				err = o.paragraphs(notes)
			}
		}
	case ".pptx":
		err = o.slides()
	case ".xlsx":
		err = o.sheets()
	default:
		err = errors.New("it is of no known format")
	}
	return o.text.String(), err
}

// read counts what it unzips, whatever the archive claims.
func (o *office) read(part string) ([]byte, error) {
	file, err := o.Open(part)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, int64(maxUnzipped-o.unzipped+1)))
	if o.unzipped += len(data); o.unzipped > maxUnzipped {
		return nil, LimitError{fmt.Errorf("it unzips to more than %d MiB", maxUnzipped>>20)}
	}
	return data, err
}

func (o *office) decode(part string, into any) error {
	data, err := o.read(part)
	if err != nil {
		return err
	}
	return xml.Unmarshal(data, into)
}

// paragraphs adds the text of a part of a document or a slide.
func (o *office) paragraphs(part string) error {
	data, err := o.read(part)
	if err != nil {
		return err
	}
	decoder, inText := xml.NewDecoder(bytes.NewReader(data)), false
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			if inText = token.Name.Local == "t"; token.Name.Local == "Fallback" { // a second copy, for older readers
				err = decoder.Skip()
			}
		case xml.CharData:
			if inText {
				o.text.Write(token)
			}
		case xml.EndElement:
			switch inText = false; token.Name.Local {
			case "p", "br":
				o.text.WriteByte('\n')
			case "tab":
				o.text.WriteByte('\t')
			}
		}
		if err != nil {
			return err
		}
	}
}

// A reference leads from a workbook to a sheet, or from a presentation to a slide.
type reference struct {
	Attributes []xml.Attr `xml:",any,attr"`
}

func (r reference) attribute(name string, qualified bool) string {
	for _, a := range r.Attributes {
		if a.Name.Local == name && (a.Name.Space != "") == qualified {
			return a.Value
		}
	}
	return ""
}

// eachPage visits the slides or sheets that a main part lists, in their order.
func (o *office) eachPage(main string, visit func(name, part string) error) error {
	var listed struct {
		Slides []reference `xml:"sldIdLst>sldId"`
		Sheets []reference `xml:"sheets>sheet"`
	}
	var relations struct {
		List []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	folder, base := path.Split(main)
	if err := o.decode(main, &listed); err != nil {
		return err
	}
	if err := o.decode(folder+"_rels/"+base+".rels", &relations); err != nil {
		return err
	}
	parts := map[string]string{}
	for _, r := range relations.List {
		if parts[r.ID] = path.Join(folder, r.Target); path.IsAbs(r.Target) {
			parts[r.ID] = r.Target[1:]
		}
	}
	pages := append(listed.Slides, listed.Sheets...)
	if len(pages) > maxPages {
		return LimitError{fmt.Errorf("it has more than %d slides or sheets", maxPages)}
	}
	for _, page := range pages {
		if err := visit(page.attribute("name", false), parts[page.attribute("id", true)]); err != nil {
			return err
		}
		o.text.WriteByte('\n')
	}
	return nil
}

func (o *office) slides() error {
	return o.eachPage("ppt/presentation.xml", func(_, part string) error { return o.paragraphs(part) })
}

type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

func (t richText) String() string { return t.Text + strings.Join(t.Runs, "") }

// sheets gives each a Markdown heading, and a line of values for each row. Formulas are left out.
func (o *office) sheets() error {
	var shared struct {
		Strings []richText `xml:"si"`
	}
	if err := o.decode("xl/sharedStrings.xml", &shared); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return o.eachPage("xl/workbook.xml", func(name, part string) error {
		var sheet struct {
			Rows []struct {
				Cells []struct {
					Type   string   `xml:"t,attr"`
					Value  string   `xml:"v"`
					Inline richText `xml:"is"`
				} `xml:"c"`
			} `xml:"sheetData>row"`
		}
		if err := o.decode(part, &sheet); err != nil {
			return err
		}
		o.text.WriteString("# " + name + "\n")
		for _, row := range sheet.Rows {
			separator := ""
			for _, cell := range row.Cells {
				value := cell.Value + cell.Inline.String()
				if at, err := strconv.Atoi(cell.Value); cell.Type == "s" && err == nil && at >= 0 && at < len(shared.Strings) {
					value = shared.Strings[at].String()
				}
				if value != "" {
					o.text.WriteString(separator + value)
					separator = "\t"
				}
				if o.text.Len() > maxText { // one shared string can stand in every cell
					return errTooMuchText
				}
			}
			if separator != "" {
				o.text.WriteByte('\n')
			}
		}
		return nil
	})
}
