package lower

import (
	"strings"

	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// declared returns the hoisted declaration of n, now with its place and its export.
func (l *lowerer) declared(n *node, kind facts.Kind, h head) declID {
	id, ok := l.hoisted[n]
	if !ok { // it is the body of an `if` or a label
		id = l.b.Declare(l.scoped(l.text(n.Child(js.FieldName)), kind))
	}
	d := l.b.Decl(id)
	if h.exported {
		d.Flags, d.Visibility = d.Flags|facts.Exported, facts.Public
	}
	if d.Line == 0 && d.Kind == kind { // a merged type stays at its first part
		l.place(id, h.start, n)
	}
	return id
}

// maxSignature is far more of a declaration than its signature keeps.
const maxSignature = 1024

// place gives a declaration its lines, signature and doc. It runs from start to the end of n.
func (l *lowerer) place(id declID, start, n *node) {
	d := l.b.Decl(id)
	if l.docLine > 0 {
		d.Line, d.EndLine = int32(l.docLine), int32(l.docLine)
		return
	}
	first := start
	for decorated := start; decorated != nil; decorated = decorated.Child(js.FieldValue) {
		for c := range decorated.Children() {
			if c.Kind() == js.Decorator && c.Next() != nil {
				first = c.Next()
			}
		}
		if decorated.Kind() != js.ExportStatement {
			break
		}
	}
	d.Line, d.EndLine = int32(min(first.Line(), n.EndLine())), int32(n.EndLine())
	if d.Name == "" {
		return
	}
	if f := functionIn(n); f != nil {
		n = f
	}
	end := n.End()
	if body := n.Child(js.FieldBody); body != nil {
		end = body.Start()
	} else if value := n.Child(js.FieldValue); value != nil && n.Kind() != js.TypeAlias {
		end = value.Start()
	} else if n.Kind() == js.Object || n.Kind() == js.Call {
		end = n.Start()
	}
	// Decorators are skipped by offset, and `class` and `export` are not in the tree.
	from := start.Start()
	if first != start {
		from = strings.LastIndexByte(l.tree.Source[:first.Start()], '\n') + 1
	}
	signature := strings.TrimRight(l.tree.Source[min(max(from, start.Start()), end):end], " \n;,:=")
	signature = strings.TrimSuffix(signature, " =>")
	for _, keyword := range [...]string{"export ", "default ", "declare "} {
		signature = strings.TrimPrefix(signature, keyword)
	}
	var doc string
	if comment := l.file.DocBefore(start); comment != nil {
		doc = summary(comment.Text)
	}
	l.b.Describe(id, js.Restore(signature[:min(len(signature), maxSignature)]), doc)
}

// summary returns the first paragraph of a doc comment, without its margin.
func summary(comment string) string {
	var paragraph strings.Builder
	for line := range strings.Lines(comment) {
		line = withoutMargin(line)
		if strings.HasPrefix(line, "@") || line == "" && paragraph.Len() > 0 {
			break
		}
		if paragraph.Len() > 0 {
			paragraph.WriteByte(' ')
		}
		paragraph.WriteString(line)
	}
	return paragraph.String()
}

func withoutMargin(line string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), "*"))
}
