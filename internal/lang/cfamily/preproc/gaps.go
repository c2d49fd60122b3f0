package preproc

// This file simplifies valid C and C++ that the grammars lack.

// dropMarks hides [[attributes]], and the "emit" before a call of one of Qt's signals.
func (p *preparer) dropMarks() {
	token := func(i int) *Token { return &p.Tokens[p.kept[min(max(i, 0), len(p.kept)-1)]] }
	p.drop(func(at int) int {
		switch text := token(at).Text; {
		case text == "emit" && p.IsCPP && token(at+1).Kind == Word && token(at-1).Kind == Punctuation && token(at+2).Text != ";":
			return 1
		case text == "[" && token(at+1).Text == "[":
			for i := at + 2; i < min(at+maxStatementTokens, len(p.kept)-1) && token(i).Text != ";" && token(i).Text != "{"; i++ {
				if token(i).Text == "]" && token(i+1).Text == "]" {
					return i + 2 - at
				}
			}
		}
		return 0
	})
}

// drop hides tokens from the grammar. Length says how many to hide from an index in kept.
func (p *preparer) drop(length func(at int) int) {
	kept := make([]int32, 0, len(p.kept))
	for i := 0; i < len(p.kept); {
		count := length(i)
		if count == 0 {
			kept, i = append(kept, p.kept[i]), i+1
		}
		for ; count > 0; count, i = count-1, i+1 {
			t := &p.Tokens[p.kept[i]]
			blank(p.masked[t.Start:t.End()])
		}
	}
	p.kept = kept
}

// gaps looks at each token, wherever it stands.
func (m *masker) gaps(end int) {
	for i := range end {
		switch t, next := &m.tokens[i], &m.tokens[i+1]; t.Text {
		case "=":
			m.defaultOrDeleted(i)
		case "typeof", "typeof_unqual", "__typeof", "__typeof__": // only a name can be a type
			m.overwrite(i, m.afterCall(i), "_T")
		case "__alignof__", "__alignof", "_Alignof", "alignof": // compilers take an expression too
			m.overwrite(i, i+1, "sizeof")
		case "offsetof": // of a member's member
			if comma := m.nextOf(i+2, end, ","); next.Text == "(" && m.is(comma, ",") && comma < m.after(i+1) {
				m.blank(comma+2, m.after(i+1)-1)
			}
		case "case": // a range
			if dots := m.nextOf(i, end, "..."); dots > i && dots < m.nextOf(i, end, ":") {
				m.blank(dots, m.nextOf(i, end, ":"))
			}
		case ":": // a label that ends a block
			if next.Text == "}" && i > 1 && m.tokens[i-1].Kind == Word && (m.is(i-2, ";") || m.is(i-2, "}")) {
				m.blank(i-1, i+1)
			}
		case "co_return", "co_yield":
			if next.Text != "{" {
				break
			}
			m.overwrite(i, i+1, "return")
		case "enum": // one with a base and no name
			if next.Text == ":" {
				m.blank(i+1, m.nextOf(i, end, "{"))
			}
		case "template": // an explicit instantiation declares nothing new
			if t.Kind == Keyword && next.Text != "<" && !m.is(i-1, ".") && !m.is(i-1, "->") && !m.is(i-1, "::") {
				from := i
				if m.is(i-1, "extern") {
					from--
				}
				if semicolon := m.nextOf(i, end, ";"); semicolon > i {
					m.blank(from, semicolon+1)
				}
			}
		case "using": // using typename Base::type; using Bases::operator()...;
			if next.Text == "typename" {
				m.blank(i+1, i+2)
			}
			if semicolon := m.nextOf(i, end, ";"); m.is(semicolon-1, "...") {
				m.blank(semicolon-1, semicolon)
			}
		}
	}
}

// maxStatementTokens bounds the search for a token of one statement.
const maxStatementTokens = 200

// nextOf returns the index of the next such token in a statement, outside brackets, or else from.
func (m *masker) nextOf(from, end int, text string) int {
	for i, count := from, 0; i < end && count < maxStatementTokens; i, count = m.after(i), count+1 {
		if m.is(i, text) {
			return i
		} else if m.is(i, ";") || m.is(i, "{") || m.is(i, "}") {
			break
		}
	}
	return from
}

// defaultOrDeleted handles the equals sign in "f(int* = nullptr)" and in "void f() = delete".
func (m *masker) defaultOrDeleted(i int) {
	if i < 2 {
		return
	}
	before, at := &m.tokens[i-1], int(m.tokens[i].Start)
	isPointer := before.Text == "*" || before.Text == "const" && m.is(i-2, "*")
	if isPointer && !m.is(i-2, "operator") && at > before.End() && m.text[at-1] == ' ' {
		if before.Text == "const" {
			m.blank(i-1, i)
		}
		m.text[at-1] = '_' // the parameter's name
	}
}

// maxLocalClasses bounds the classes in functions in classes, each level of which is a call.
const maxLocalClasses = 16

// localClass cleans the members of a class that a function's body declares at an index. It returns
// the index of the closing brace, or the same one if no class with members starts there.
func (m *masker) localClass(tag, end int) int {
	brace, name := m.nextOf(tag, end, "{"), &m.tokens[tag+1]
	if brace == tag || name.Kind != Word || m.is(tag, "enum") || m.is(tag-1, "enum") || m.depth == maxLocalClasses ||
		brace != tag+2 && !m.is(tag+2, ":") && !m.is(tag+2, "final") || m.after(brace) == brace+1 {
		return tag
	}
	m.depth++
	m.declarations(brace+1, m.after(brace)-1, name.Text)
	m.depth--
	return m.after(brace) - 1
}

// afterConstraint returns the index past a requires clause, which says nothing of the graph.
func (m *masker) afterConstraint(i, end int) int {
	for { // i is at "requires", "&&" or "||"
		switch i++; {
		case m.is(i, "("):
			i = m.after(i)
		case m.is(i, "requires"):
			i = m.after(m.afterCall(i))
		default:
			i = m.afterName(i, end)
		}
		if i >= end || !m.is(i, "&&") && !m.is(i, "||") {
			return min(i, end)
		}
	}
}
