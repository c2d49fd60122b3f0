package builtin

// Facts keep what a type means, and not how it was spelled. This file cuts the spelling
// out of a signature or a line, at the names that the facts give.

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A style says where a language writes a type.
type style uint8

const (
	untyped    style = iota
	afterColon       // name: Type
	afterName        // name Type
	beforeName       // Type name
)

var styles = map[string]style{
	"typescript": afterColon, "vue": afterColon, "svelte": afterColon, "astro": afterColon, "python": afterColon,
	"kotlin": afterColon, "scala": afterColon, "rust": afterColon, "go": afterName,
	"java": beforeName, "csharp": beforeName, "c": beforeName, "cpp": beforeName, "php": beforeName,
}

// outside returns the offset of the first of some bytes that is in no brackets or quotes, or -1.
// A closing bracket is outside if nothing in text opened it.
func outside(text, wanted string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		b := text[i]
		if (b == '=' || b == '-') && strings.HasPrefix(text[i+1:], ">") {
			i++
			continue
		}
		if depth == 0 && strings.IndexByte(wanted, b) >= 0 {
			return i
		}
		switch b {
		case '(', '[', '{':
			depth++
		case '<':
			isComparison := i > 0 && text[i-1] == ' ' && strings.HasPrefix(text[i:], "< ")
			if !isComparison && !strings.HasPrefix(text[i:], "<-") && !strings.HasPrefix(text[i:], "<<") && (i == 0 || text[i-1] != '<') {
				depth++
			}
		case ')', ']', '}', '>':
			depth = max(depth-1, 0)
		case '"', '`', '\'':
			// A lifetime opens with a quote too.
			isLifetime := b == '\'' && i > 0 && (text[i-1] == '&' || text[i-1] == '<' && !strings.Contains(text[i:], "'>"))
			if end := strings.IndexByte(text[i+1:], b); end >= 0 && !isLifetime {
				i += end + 1
			}
		}
	}
	return -1
}

func isWordByte(b byte) bool {
	return b == '_' || b == '$' || b >= 0x80 || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

func upTo(text, stops string) string {
	if at := outside(text, stops); at >= 0 {
		text = text[:at]
	}
	return strings.TrimSpace(text)
}

// cutWord splits text around a name that stands alone and outside brackets.
func cutWord(text, name string) (before, after string, found bool) {
	for from := 0; name != ""; {
		at := outside(text[from:], name[:1])
		if at < 0 {
			break
		}
		at += from
		end := at + len(name)
		if strings.HasPrefix(text[at:], name) && (at == 0 || !isWordByte(text[at-1])) && (end == len(text) || !isWordByte(text[end])) {
			return text[:at], text[end:], true
		}
		from = at + 1
	}
	return "", "", false
}

var modifiers = lazy.Regexp(`^(?:(?:public|private|protected|internal|static|final|abstract|virtual|override|sealed|async|readonly|extern|inline|default|synchronized|native|partial|function|this|@\w+(?:\([^)]*\))?|<[^(]*?>)(?:\s+|$))*`)

var (
	twoWords     = lazy.Regexp(`^[\pL\pN_]+ \S`)
	rustReceiver = lazy.Regexp(`^(?:&\S* ?|mut )*self$`)
	lastWord     = lazy.Regexp(`\w+$`)
)

// typeOf returns the type that a piece of text gives to a name.
func (s style) typeOf(text, name string) string {
	before, after, found := cutWord(text, name)
	if !found && s == beforeName {
		before, after, found = cutWord(text, "$"+name) // PHP's
	}
	switch {
	case s == afterColon:
		if !found {
			after = text
		}
		if after = upTo(after, "=;"); outside(after, ":") >= 0 {
			return strings.TrimSpace(after[outside(after, ":")+1:])
		}
	case s == afterName && found:
		return upTo(after, "=`\"")
	case s == beforeName && found:
		return strings.TrimRight(modifiers().ReplaceAllString(strings.TrimSpace(before), ""), " $")
	}
	return ""
}

func (s style) annotation(signature string, decl *facts.Decl) string {
	if decl.Kind == facts.Type {
		if at := outside(signature, "="); at >= 0 {
			return strings.TrimLeft(signature[at+1:], " |")
		}
	}
	if decl.Kind.IsType() && (decl.Kind != facts.Type || s != afterName) {
		return ""
	}
	return s.typeOf(signature, decl.Name)
}

// arguments splits the first list in round brackets, and returns what follows it.
func arguments(text string) (written []string, rest string) {
	open := outside(text, "(")
	if open < 0 {
		return nil, ""
	}
	for rest = text[open:]; rest[0] != ')'; {
		end := outside(rest[1:], ",)") + 1
		if end == 0 {
			return written, "" // it was cut short
		}
		written, rest = append(written, strings.TrimSpace(rest[1:end])), rest[end:]
	}
	return written, strings.TrimSpace(rest[1:])
}

// headerParameter finds one that a type declares after its name.
func headerParameter(lines plugin.Lines, owner *plugin.Symbol, name string) (line int, signature string) {
	text := strings.Join(lines.Span(owner.Line, min(owner.EndLine, owner.Line+maxSignatureLines)), "\n")
	_, header, _ := cutWord(text, owner.Name)
	written, _ := arguments(header)
	for _, parameter := range written {
		for part := range strings.SplitSeq(parameter, "\n") { // it may have comments
			part = strings.TrimSpace(part)
			if head, _, typed := strings.Cut(part, ":"); typed && lastWord().FindString(strings.Trim(head, "` ")) == name && !strings.HasPrefix(part, "//") {
				before, _, _ := strings.Cut(text, part)
				part, _, _ = strings.Cut(part, " //")
				return owner.Line + strings.Count(before, "\n"), upTo(part, "=")
			}
		}
	}
	return 0, ""
}

func (s style) callable(signature, name string, known []facts.Param) (params []plugin.Param, result string) {
	signature = strings.Join(strings.Fields(signature), " ")
	before, rest, found := cutWord(signature, name)
	if !found {
		rest = signature
	}
	var written []string
	if s != afterColon || !found || !strings.HasPrefix(rest, ":") || !strings.Contains(before, "def ") { // Scala's may have no list
		written, rest = arguments(rest)
	}
	for s == afterColon && strings.HasPrefix(rest, "(") { // or several
		_, rest = arguments(rest)
	}
	// A receiver, or a marker such as Python's *, is written but is no parameter.
	written = slices.DeleteFunc(written, func(text string) bool { return text == "" || text == "*" || text == "/" })
	if s == untyped && len(known) == 0 { // Ruby's facts have none
		for _, text := range written {
			at := outside(text, ":=")
			params = append(params, plugin.Param{Name: upTo(text, ":="), Optional: at >= 0 && at < len(text)-1})
		}
		return params, ""
	}
	written = written[max(len(written)-len(known), 0):]
	isNamed := slices.ContainsFunc(written, func(text string) bool { return twoWords().MatchString(text) && !strings.HasPrefix(text, "chan ") })
	for i, p := range known[:min(len(known), len(written))] {
		param := plugin.Param{Name: p.Name, Optional: p.Flags&facts.Optional != 0 && outside(written[i], "?=") >= 0}
		switch { // where facts keep no name
		case p.Name != "":
		case s == afterName && isNamed:
			param.Name, _, _ = strings.Cut(written[i], " ")
		case s == afterColon || s == untyped:
			param.Name = upTo(written[i], ":=")
		case s == beforeName && len(strings.Fields(upTo(written[i], "="))) > 1:
			param.Name = lastWord().FindString(upTo(written[i], "=["))
		}
		if param.Type = s.typeOf(written[i], param.Name); param.Name == "" {
			param.Type = written[i]
		}
		if i > 0 || !rustReceiver().MatchString(param.Name) {
			params = append(params, param)
		}
	}
	for i := len(params) - 2; i >= 0 && s == afterName; i-- { // a, b int
		if params[i].Type == "" {
			params[i].Type = params[i+1].Type
		}
	}
	switch {
	case s == afterName:
		result = rest
	case strings.HasPrefix(rest, ":") && (s != beforeName || strings.Contains(before, "function")), strings.HasPrefix(rest, "->"):
		result, _, _ = strings.Cut(upTo(strings.TrimLeft(rest, ":->"), "=;"), " where ")
	case s == beforeName && found && !strings.HasSuffix(before, "::"):
		result = strings.TrimSpace(modifiers().ReplaceAllString(before, ""))
	}
	return params, strings.TrimSuffix(result, ":")
}

// maxSignatureLines bounds the search for the end of a signature.
const maxSignatureLines = 80

// wholeSignature restores one that the facts have cut short, or joined into one line. It
// runs to the end of the line on which the parameters close.
func wholeSignature(short string, text plugin.Lines) string {
	isCut := strings.HasSuffix(short, "…")
	if !isCut && !strings.Contains(short, "( ") && !strings.Contains(short, "< ") {
		return short
	}
	first, _, _ := strings.Cut(short, " ")
	_, rest, found := strings.Cut(dedent(text[:min(len(text), maxSignatureLines)]), first)
	whole, depth := first, 0
	for line := range strings.Lines(rest) {
		whole, depth = whole+line, depth+strings.Count(line, "(")-strings.Count(line, ")")
		if found && depth == 0 && strings.Contains(whole, ")") && len(strings.Join(strings.Fields(whole), " ")) >= len(short)-len("…") {
			if whole = strings.TrimSuffix(strings.TrimRight(whole, " \n:;{"), " =>"); isCut || strings.Join(strings.Fields(whole), " ") == short {
				return whole
			}
			break
		}
	}
	return short
}

func dedent(lines plugin.Lines) string {
	if len(lines) == 0 {
		return ""
	}
	margin := lines[0][:len(lines[0])-len(strings.TrimLeft(lines[0], " \t"))]
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimRight(strings.TrimPrefix(line, margin), " \t") + "\n")
	}
	return strings.TrimSuffix(text.String(), "\n")
}

var fieldStart = lazy.Regexp(`^(\s*)(?:(?:public|private|protected|readonly|static|declare|override|abstract|pub)\s+)*(?:self\.|this\.|\*|["'])?([#\pL_$][\pL\pN_$]*(?:, [\pL_]\w*)*)(?:[^\pL\pN_$.(]|$)`)

// fieldLines finds, for each word that starts a line of a type, the least indented such line.
func fieldLines(lines plugin.Lines, owner *plugin.Symbol) map[string]int {
	places, margins := map[string]int{}, map[string]int{}
	for i, line := range lines.Span(owner.Line, owner.EndLine) {
		if i == 0 { // of a type on one line
			_, body, _ := strings.Cut(line, "{")
			for _, part := range strings.FieldsFunc(body, func(r rune) bool { return r == ';' || r == ',' }) {
				if match := fieldStart().FindStringSubmatch(part); match != nil {
					places[match[2]] = owner.Line
				}
			}
			continue
		}
		match := fieldStart().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		margin := len(match[1])
		if strings.HasSuffix(line, ",") && strings.HasSuffix(owner.File, ".py") {
			continue // a parameter or an argument
		}
		for name := range strings.SplitSeq(match[2], ", ") {
			if known, ok := margins[name]; !ok || margin < known {
				places[name], margins[name] = owner.Line+i, margin
			}
		}
	}
	return places
}

// fieldSignature returns a field's line without its value or comment.
func fieldSignature(line, name string) string {
	if head, body, opens := strings.Cut(line, "{"); opens && !strings.Contains(head, name) {
		_, after, _ := cutWord(body, name)
		return upTo(name+after, ";,}=")
	}
	line, _, _ = strings.Cut(line, " //")
	line, _, _ = strings.Cut(line, "  #")
	line = strings.TrimPrefix(strings.TrimPrefix(upTo(line, "=;`"), "self."), "this.")
	if strings.HasSuffix(line, "{") || strings.HasSuffix(line, "(") || strings.HasSuffix(line, "<") || strings.HasSuffix(line, "[") || strings.HasSuffix(line, ":") {
		line += " …"
	}
	return strings.Join(strings.Fields(strings.TrimSuffix(line, ",")), " ")
}

// commentAbove returns the first paragraph of the comment that ends the lines.
func commentAbove(lines plugin.Lines) string {
	isComment := func(line string) bool {
		line = strings.TrimSpace(line)
		return line == "*" || slices.ContainsFunc([]string{"//", "/*", "* ", "*/", "# ", "#:"}, func(mark string) bool { return strings.HasPrefix(line, mark) })
	}
	first := len(lines)
	for first > 0 && isComment(lines[first-1]) {
		first--
	}
	var words []string
	for _, line := range lines[first:] {
		line = strings.TrimSpace(strings.TrimLeft(strings.TrimSuffix(strings.TrimSpace(line), "*/"), "/*#:"))
		if strings.HasPrefix(line, "@") || line == "" && len(words) > 0 {
			break
		}
		words = append(words, strings.Fields(line)...)
	}
	return strings.Join(words, " ")
}
