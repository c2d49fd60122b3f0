package preproc

import "strings"

// A masker blanks macros in the tokens that the grammar will see.
type masker struct {
	text   []byte
	tokens []Token
	// partner is, for an opening bracket, the index of the one that closes it; else the token's own.
	partner    []int32
	names      map[int]string
	items      []item
	statements [][]Token
	depth      int // of local classes
}

// lookahead is how many empty tokens follow the last, so that no rule checks its bounds.
const lookahead = 6

func mask(text []byte, all []Token, kept []int32) (names map[int]string, statements [][]Token) {
	m := masker{text: text, tokens: make([]Token, len(kept)+lookahead), partner: make([]int32, len(kept)+lookahead), names: map[int]string{}}
	for i := range m.partner {
		m.partner[i] = int32(i)
	}
	var braces, brackets []int32
	for i, index := range kept {
		m.tokens[i] = all[index]
		open := &brackets
		switch all[index].Text {
		case "{":
			braces = append(braces, int32(i))
		case "(", "[":
			brackets = append(brackets, int32(i))
		case "}":
			open = &braces
			fallthrough
		case ")", "]":
			if last := len(*open) - 1; last >= 0 {
				m.partner[(*open)[last]], *open = int32(i), (*open)[:last]
			}
		}
	}
	m.operators(len(kept))
	m.longNames(len(kept))
	m.declarations(0, len(kept), "")
	m.gaps(len(kept))
	return m.names, m.statements
}

func (m *masker) is(i int, text string) bool { return i >= 0 && m.tokens[i].Text == text }

// after returns the index past a token, or past all that it opens.
func (m *masker) after(i int) int { return int(m.partner[i]) + 1 }

// afterCall returns the index past a word and its arguments, if it has any.
func (m *masker) afterCall(i int) int {
	if m.is(i+1, "(") && m.after(i+1) > i+2 { // not one that is never closed
		return m.after(i + 1)
	}
	return i + 1
}

func (m *masker) blank(from, to int) {
	if from < to && m.tokens[to-1].Text != "" {
		blank(m.text[m.tokens[from].Start:m.tokens[to-1].End()])
	}
}

// spell returns some tokens as one name.
func (m *masker) spell(from, to int) string {
	var name strings.Builder
	for _, t := range m.tokens[from:to] {
		name.WriteString(t.Text)
	}
	return name.String()
}

// holds reports whether a token is among some, outside their brackets.
func (m *masker) holds(from, to int, text string) bool {
	for i := from; i < to; i = m.after(i) {
		if m.is(i, text) {
			return true
		}
	}
	return false
}

// overwrite puts a stand-in in the place of some tokens, if their first has room for it and is not blank already.
func (m *masker) overwrite(from, to int, standIn string) {
	if first := &m.tokens[from]; len(first.Text) >= len(standIn) && first.Kind != Quoted && m.text[first.Start] != ' ' {
		m.blank(from, to)
		copy(m.text[first.Start:], standIn)
	}
}

// operators simplifies what the grammars lack or take long over, wherever it stands.
func (m *masker) operators(end int) {
	for i := 1; i < end; i++ {
		switch before, t := &m.tokens[i-1], &m.tokens[i]; {
		case t.Kind == Word && before.Kind == Number && before.Line == t.Line && !m.is(i+1, "("), // 64 KB
			t.Kind == Word && before.Text == "if" && strings.Contains(t.Text, "CONSTEXPR"),
			t.Kind == Word && before.Text == "(" && m.is(i+1, "*") && !m.is(i+2, "*") && m.is(i+3, ")") && m.is(i+4, "("), // a calling convention
			t.Text == "__try" || t.Text == "__finally":
			m.blank(i, i+1)
		case t.Text == "{" && (before.Text == "=" || before.Text == "," || before.Text == "{"):
			last := i + 1
			for m.isData(last) {
				last++
			}
			if m.is(last, "}") {
				m.blank(i+1, last)
			}
		case t.Text != "*":
		case before.Text == "::" && m.tokens[max(i-2, 0)].Kind == Word && !m.is(i-3, "::"): // a pointer to a member
			m.blank(max(i-2, 0), i)
		case (before.Text == "->" || before.Text == ".") && !m.is(i-2, "operator"):
			m.blank(i-1, i)
		case m.is(i+1, "[") && m.is(i-2, "new"):
			m.blank(i, i+1)
		}
	}
}

// maxQualifiers is the most templates in one name, as in a<b>::c<d>::e. Each can be read
// in two ways, and the parser compares the readings at a cost that no limit of its own counts.
const maxQualifiers = 16

// longNames breaks such a name past the limit, which makes it a syntax error.
func (m *masker) longNames(end int) {
	var counts [16]int // by the level of angle brackets, as far as it matters
	for i, level := 1, 0; i < end; i++ {
		switch m.tokens[i].Text {
		case "<":
			level++
			counts[level%len(counts)] = 0
		case ">":
			level = max(level-1, 0)
			if count := &counts[level%len(counts)]; !m.is(i+1, "::") {
				*count = 0
			} else if *count++; *count > maxQualifiers {
				m.overwrite(i+1, i+2, "@")
			}
		case ",", ";", "(", ")", "{", "}", "=", "+", "-", "*", "&", "|", "?", ":", "&&", "||", "==":
			counts[level%len(counts)] = 0
		}
	}
}

func (m *masker) isData(i int) bool {
	return m.tokens[i].Kind == Number || m.tokens[i].Kind == Quoted || m.is(i, ",") || m.is(i, "-")
}

// enumerators blanks the macros that list or annotate them.
func (m *masker) enumerators(open int) {
	for i := open + 1; i < m.after(open)-1; i = m.after(i) {
		starts := i == open+1 || m.is(i-1, ",") || m.text[m.tokens[i-1].Start] == ' '
		if m.tokens[i].Kind == Word && (starts && m.is(i+1, "(") || !starts && m.tokens[i-1].Kind == Word) {
			m.blank(i, m.afterCall(i))
		}
	}
}

// declarations walks all that is outside function bodies and initialisers.
func (m *masker) declarations(from, end int, class string) {
	classes := []string{class} // a name for each open brace; empty for a namespace
	for i := from; i < end; {
		if m.is(i, "}") {
			classes = classes[:max(len(classes)-1, 1)]
			i++
			continue
		}
		if m.isData(i) || m.is(i, "{") && m.isData(i+1) { // a file that is included in an initialiser
			m.blank(i, m.after(i))
			i = m.after(i)
			continue
		}
		stop, opens, class := m.head(i, end, classes[len(classes)-1])
		isAlias := m.holds(i, stop, "using")
		if class == "enum" {
			m.enumerators(stop)
		} else if opens {
			classes, i = append(classes, class), stop+1
			continue
		}
		if m.is(stop, ":") && stop > i && m.tokens[stop-1].Kind != Punctuation && m.tokens[stop+1].Kind != Number &&
			(!m.holds(i, stop, "(") || m.holds(i, stop, "public") || m.holds(i, stop, "protected") || m.holds(i, stop, "private")) {
			i = stop + 1
			continue
		}
		for i = stop; i < end && !m.is(i, ";") && !m.is(i, "}"); i = m.after(i) {
			if m.is(i, "{") {
				if m.body(i, m.after(i)); !m.is(m.after(i), ",") {
					i = m.after(i) - 1
					break
				}
			} else if m.tokens[i].Kind == Word && m.is(i+1, "(") && m.is(stop, "=") && !isAlias {
				m.arguments(i + 1)
			}
		}
		if i == stop && m.is(i, "}") && m.partner[i] == int32(i) {
			continue
		}
		i++
	}
}

// body blanks the macros that stand where only a keyword could. The extractor
// still finds the calls in them, among the tokens.
func (m *masker) body(from, to int) {
	for i := from + 1; i < to; i++ {
		t := &m.tokens[i]
		if t.Kind == Attribute {
			end := i + 1
			for m.tokens[end].Kind == Modifier && strings.Contains(t.Text, "asm") || m.is(end, "__volatile__") || m.is(end, "goto") {
				end++
			}
			if t.Text != "__extension__" {
				end = m.afterCall(end - 1)
			}
			m.blank(i, end)
			i = end - 1
		}
		if t.Kind == Tag {
			i = m.localClass(i, to)
		}
		if t.Kind != Word {
			continue
		}
		before, end := &m.tokens[i-1], m.afterCall(i)
		next, calls := &m.tokens[end], end > i+1
		isFirst := before.Text == ";" || before.Text == "{" || before.Text == "}" || before.Text == "else" || m.text[before.Start] == ' ' ||
			before.Text == ")" && before.Line < t.Line || before.Text == ":" && before.Line < t.Line
		startsMore := next.Text == "{" || next.Kind == Word || next.Kind >= Primitive
		startsStatement := before.Text == ";" || before.Text == "{" || before.Text == "}" || m.text[before.Start] == ' '
		switch {
		case startsStatement && calls && next.Text == ":" && LooksLikeMacro(t.Text): // a label, as in an interpreter's loop
			m.blank(i, end+1)
			i = end
		case startsStatement && !calls && next.Text == "{" && LooksLikeMacro(t.Text) && m.holdsStatements(end, before.Text == ";"): // the head of a block
			m.blank(i, end)
		case isFirst && calls && startsMore && next.Kind == Word && next.Line == m.tokens[end-1].Line && !m.is(end+1, "("):
			m.blank(i+1, end) // a type
		case isFirst && calls && (startsMore || next.Text == "}" && before.Text != "{"),
			isFirst && !calls && next.Kind >= Primitive && next.Kind != Modifier && next.Kind != Attribute,
			isFirst && !calls && (next.Kind == Word || next.Text == "}" && before.Text != "{") && next.Line > t.Line && LooksLikeMacro(t.Text),
			isFirst && !calls && next.Kind == Word && LooksLikeMacro(t.Text) && (m.tokens[end+1].Kind == Word || m.is(end+1, "::")) && !LooksLikeMacro(m.tokens[end+1].Text),
			isFirst && calls && next.Text == "}" && LooksLikeMacro(t.Text),
			!calls && before.Kind == Word && (next.Text == "," || next.Text == ")") && LooksLikeMacro(t.Text) && LooksLikeMacro(before.Text),
			before.Text == "(" && !calls && next.Kind == Primitive,
			before.Kind == Quoted && t.Start > int32(before.End()) || next.Kind == Quoted && calls,
			before.Kind == Word && m.text[before.Start] != ' ' && LooksLikeMacro(t.Text) && (m.tokens[i-2].Kind == Word || m.tokens[i-2].Kind == Primitive):
			m.blank(i, end)
			i = end - 1
		case t.Text == "offsetof", calls && (next.Text == ":" && before.Line < t.Line && isFirst || next.Text == "{" || before.Kind == Modifier):
		case calls && before.Kind != Word && before.Kind != Primitive && (before.Text != "*" || m.tokens[i-2].Kind != Primitive):
			m.arguments(i + 1)
		}
	}
}

// holdsStatements tells a block from a list of values, unless that is known already.
func (m *masker) holdsStatements(open int, isKnown bool) bool {
	switch m.tokens[open+1].Text {
	case "if", "for", "while", "switch", "try":
		return true
	case "}":
		return isKnown || !m.is(open+2, ";") && !m.is(open+2, ",")
	}
	return isKnown || m.is(m.after(open)-2, ";")
}

// arguments replaces those that are no expressions, and so must be a macro's, by 0.
func (m *masker) arguments(open int) {
	end := m.after(open) - 1
	if m.is(end-1, "*") && (m.is(end+1, "(") || m.is(end+1, "[")) { // the type of a pointer to a function or an array
		return
	}
	for from, i := open+1, open+1; i <= end; i = m.after(i) {
		if i < end && !m.is(i, ",") {
			continue
		}
		if m.is(from, ".") && m.holds(from, i, "=") { // it designates a field of what the macro makes
			m.blank(from, m.nextOf(from, i, "=")+1)
			if m.is(i-1, "}") {
				m.overwrite(m.nextOf(from, i, "="), i, "0")
			}
		} else if first, last := &m.tokens[from], &m.tokens[i-1]; from < i &&
			(first.Kind >= Primitive && first.Kind <= Tag && !m.is(from+1, "(") && first.Text != "typename" || first.Text == "{" && m.is(i-2, ";") ||
				first.Text == "if" || first.Text == "for" || m.holds(from, i, ";") ||
				first.Text == "throw" || first.Text == "return" || first.Text == "goto" || first.Text == "break" || first.Text == "continue" ||
				last.Kind == Punctuation && !strings.Contains(")]}>+-...", last.Text) || from+2 >= i && first.Kind == Punctuation && last.Kind == Punctuation && first.Text != "{") && !m.closesAngle(from, i) {
			m.blank(from, i)
			m.text[first.Start] = '0'
		}
		from = i + 1
	}
}

// closesAngle reports whether some tokens hold an angle bracket, so that the commas around them may be a template's.
func (m *masker) closesAngle(from, to int) bool {
	for i := from; i < to && to-from > 1; i = m.after(i) {
		if m.is(i, "<") || m.is(i, ">") {
			return true
		}
	}
	return false
}
