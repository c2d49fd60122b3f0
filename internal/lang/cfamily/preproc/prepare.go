package preproc

import (
	"slices"
	"strings"
)

// A Dialect says which language a text is in.
type Dialect uint8

// The dialects.
const (
	C Dialect = iota
	CPP
	Either // decided by the text
)

// A Source is a file made ready for the grammar.
type Source struct {
	// Text is the file with its directives, comments and stray macros blanked.
	Text  []byte
	IsCPP bool
	// Tokens are those of the code in every branch but "#if 0", blanked or not.
	Tokens   []Token
	Comments []Token
	// Outline lists the conditionals and includes. They cut the file into sections:
	// section n follows the first n of them.
	Outline []Directive
	Macros  []Macro
	// Names holds, by offset, the macro calls that Text has turned into a function's name.
	Names map[int]string
	// Statements are the macro calls that stand where declarations do. Text has them blanked.
	Statements [][]Token
	Module     Module
}

// A Directive is one of the marks below, and then a condition or a header's name.
type Directive struct {
	Text string
	Line int
}

// The first byte of a Directive.
const (
	If            = '?'
	ElseIf        = ':'
	EndIf         = '.'
	IncludeQuoted = '"'
	IncludeAngled = '<'
	IncludeMacro  = '%'
	Import        = '@' // of a module
	ExportImport  = '!'
)

// A Macro is a #define or an #undef.
type Macro struct {
	Name, Body                string
	Params                    []string // the last ends in "..." where it takes the rest
	TakesArguments, Undefines bool
	Line                      int
	// Assumed says that another platform may define it otherwise. The extractor never sets it.
	Assumed bool
}

// A conditional is an #if that is still open.
type conditional struct {
	starts []int // where each branch starts in preparer.kept
	dead   bool  // the branch is "#if 0", or inside one
	inDead bool
}

type preparer struct {
	Source
	lexer
	masked []byte
	kept   []int32 // the Tokens that the grammar will see
	open   []conditional
}

// Code returns a file with its comments and directives blanked, and the branches that are not read.
func Code(source string) string { return string(readDirectives(source).masked) }

func readDirectives(source string) *preparer {
	p := &preparer{lexer: lexer{source: source, line: 1, newLine: true}, masked: []byte(source)}
	p.Tokens, p.kept = make([]Token, 0, len(source)/6), make([]int32, 0, len(source)/6)
	for t := p.next(); t.Text != ""; t = p.next() {
		switch {
		case t.Kind == Comment:
			p.Comments = append(p.Comments, t)
			blank(p.masked[t.Start:t.End()])
			continue
		case p.newLine && t.Text == "#":
			p.directive(t)
			continue
		case p.isDead():
			blank(p.masked[t.Start:t.End()])
		default:
			p.kept, p.Tokens = append(p.kept, int32(len(p.Tokens))), append(p.Tokens, t)
		}
		p.newLine = false
	}
	return p
}

// Prepare reads the directives of a file, and blanks what a grammar would stumble over.
func Prepare(source string, dialect Dialect) *Source {
	p := readDirectives(source)
	p.IsCPP = dialect == CPP || dialect == Either && usesCPP(&p.Source) || dialect == C && needsCPP(&p.Source)
	for i := range p.Tokens {
		if t := &p.Tokens[i]; t.Kind == Word {
			t.Kind = kindOfWord(t.Text, p.IsCPP)
		}
	}
	if p.IsCPP || dialect == Either {
		p.dropCUDA()
	}
	if p.IsCPP {
		p.readModules()
	}
	p.dropMarks()
	p.unwrapBodies()
	p.Names, p.Statements = mask(p.masked, p.Tokens, p.kept)
	p.Text = p.masked
	return &p.Source
}

// unwrapBodies drops the macro in "f(void) BODY({ ... })", by which one text gives prototypes or definitions.
func (p *preparer) unwrapBodies() {
	text := func(i int) string {
		if i < 0 || i >= len(p.kept) {
			return ""
		}
		return p.Tokens[p.kept[i]].Text
	}
	open, depth, dropped := 0, 0, map[int32]bool{}
	for i := range p.kept {
		switch text(i) {
		case "(":
			if depth++; depth == 1 {
				open = i
			}
		case ")":
			if depth = max(depth-1, 0); depth == 0 && text(i-1) == "}" && text(open+1) == "{" && text(open-2) == ")" &&
				LooksLikeMacro(text(open-1)) && text(i+1) != ";" {
				for _, index := range []int32{p.kept[open-1], p.kept[open], p.kept[i]} {
					dropped[index] = true
					blank(p.masked[p.Tokens[index].Start:p.Tokens[index].End()])
				}
			}
		}
	}
	if len(dropped) > 0 {
		p.kept = slices.DeleteFunc(p.kept, func(index int32) bool { return dropped[index] })
	}
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

func (p *preparer) isDead() bool { return len(p.open) > 0 && p.open[len(p.open)-1].dead }

func (p *preparer) directive(hash Token) {
	var words []Token
	p.newLine = false
	for p.skipSpace(); !p.newLine && p.at < len(p.source); p.skipSpace() {
		if t := p.next(); t.Kind != Comment {
			words = append(words, t)
		}
	}
	blank(p.masked[hash.Start:p.at])
	if len(words) == 0 {
		return
	}
	name, rest, line := words[0].Text, words[1:], int(hash.Line)
	switch name {
	case "if", "ifdef", "ifndef":
		p.open = append(p.open, conditional{inDead: p.isDead()})
		p.Outline = append(p.Outline, Directive{string(If) + p.branch(name[2:], rest), line})
	case "elif", "elifdef", "elifndef", "else":
		if len(p.open) > 0 {
			p.Outline = append(p.Outline, Directive{string(ElseIf) + p.branch(strings.TrimPrefix(name, "elif"), rest), line})
		}
	case "endif":
		if last := len(p.open) - 1; last >= 0 {
			p.chooseBranches(p.open[last].starts)
			p.open, p.Outline = p.open[:last], append(p.Outline, Directive{string(EndIf), line})
		}
	}
	if len(rest) == 0 || p.isDead() {
		return
	}
	switch name {
	case "include", "include_next", "import":
		text := p.source[rest[0].Start:rest[len(rest)-1].End()]
		if end := strings.IndexAny(text[1:], `">`); end > 0 && (text[0] == IncludeQuoted || text[0] == IncludeAngled) {
			p.Outline = append(p.Outline, Directive{strings.ReplaceAll(text[:end+1], `\`, "/"), line})
		} else if len(rest) == 1 {
			p.Outline = append(p.Outline, Directive{string(IncludeMacro) + text, line})
		}
	case "define":
		p.define(rest, line)
	case "undef":
		p.Macros = append(p.Macros, Macro{Name: rest[0].Text, Undefines: true, Line: line})
	}
}

// branch starts one, and returns its condition.
func (p *preparer) branch(form string, words []Token) string {
	c, test := &p.open[len(p.open)-1], join(words)
	switch form {
	case "else":
		test = "1"
	case "def":
		test = "defined " + test
	case "ndef":
		test = "! defined " + test
	}
	c.starts, c.dead = append(c.starts, len(p.kept)), c.inDead || test == "0"
	return test
}

func join(tokens []Token) string {
	var text strings.Builder
	for i := range tokens {
		if i > 0 {
			text.WriteByte(' ')
		}
		if tokens[i].Kind == Quoted {
			text.WriteString(`""`)
		} else {
			text.WriteString(tokens[i].Text)
		}
	}
	return text.String()
}

func (p *preparer) define(words []Token, line int) {
	m, body := Macro{Name: words[0].Text, Line: line}, words[1:]
	if len(body) > 0 && body[0].Text == "(" && int(body[0].Start) == words[0].End() {
		end := slices.IndexFunc(body, func(t Token) bool { return t.Text == ")" })
		if end < 0 {
			return
		}
		if end > 1 {
			m.Params = strings.Split(strings.ReplaceAll(join(body[1:end]), " ", ""), ",")
		}
		m.TakesArguments, body = true, body[end+1:]
	}
	if m.Body = join(withoutLaunches(body)); m.Body == `""` && strings.Contains(body[0].Text, ".h") {
		m.Body = body[0].Text // an #include may name it
	}
	p.Macros = append(p.Macros, m)
}

// chooseBranches keeps every branch of an #if where they can follow one another.
// Where each is a part of a construct, such as a function's head, only the first stays.
func (p *preparer) chooseBranches(starts []int) {
	starts = slices.Compact(append(starts, len(p.kept)))
	before := ""
	if starts[0] > 0 {
		before = p.Tokens[p.kept[starts[0]-1]].Text
	}
	if p.hasBrokenBranch(starts) {
		return // the parser is to find the fault, which must not cost a whole branch
	}
	for i := 0; i+2 < len(starts); i++ {
		if before == ")" || before == "do" || before == "else" || !p.isWhole(p.kept[starts[i]:starts[i+1]]) || !p.isWhole(p.kept[starts[i+1]:starts[i+2]]) {
			for _, index := range p.kept[starts[i+1]:] {
				t := &p.Tokens[index]
				blank(p.masked[t.Start:t.End()])
			}
			p.kept = p.kept[:starts[i+1]]
			return
		}
	}
}

// hasBrokenBranch reports whether all the branches look like whole code, but one has a bracket too many.
func (p *preparer) hasBrokenBranch(starts []int) bool {
	broken := 0
	for i := 0; i+1 < len(starts); i++ {
		branch := p.kept[starts[i]:starts[i+1]]
		if !p.looksWhole(branch) {
			return false
		} else if !p.isBalanced(branch) {
			broken++
		}
	}
	return broken == 1
}

func (p *preparer) isWhole(branch []int32) bool { return p.looksWhole(branch) && p.isBalanced(branch) }

func (p *preparer) looksWhole(branch []int32) bool {
	first, last := p.Tokens[branch[0]].Text, p.Tokens[branch[len(branch)-1]].Text
	return first != "else" && first != "{" && (last == ";" || last == "}" || last == "," || last == ":")
}

func (p *preparer) isBalanced(branch []int32) bool {
	depth := 0
	for _, index := range branch {
		switch p.Tokens[index].Text {
		case "(", "{":
			depth++
		case ")", "}":
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return depth == 0
}
