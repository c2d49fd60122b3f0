package preproc

import "slices"

// An item is one piece of a declaration's head: a token, a bracketed run, or a
// name with its qualifiers and its arguments.
type item struct {
	from, to int
	args     int // the index of "(", or 0
	kind     Kind
	isMacro  bool // by its spelling
}

// head cleans a declaration up to its initialiser, body or end, and returns the
// index of that. It also says whether a brace there opens a class or a namespace.
func (m *masker) head(from, end int, class string) (stop int, opens bool, opened string) {
	items, stop := m.split(from, end)
	// Nothing but macros can stand before these.
	for at := len(items) - 1; at >= 0; at-- {
		switch i := items[at].from; m.tokens[i].Text {
		case "namespace", "using", "template", "typedef", "public", "private", "protected", "extern":
			if !slices.ContainsFunc(items[:at], func(it item) bool { return it.kind != Word }) {
				for _, it := range items[:at] {
					m.statement(it)
				}
				m.blank(from, i)
				items, at = items[at:], 0
			}
		}
	}
	items = m.withoutLeadingMacros(items)
	if m.unpack(items) {
		return stop, false, ""
	}
	for len(items) > 0 && m.isStatement(items, stop, end, class) {
		m.statement(items[0])
		if items = items[1:]; len(items) == 0 && m.is(stop, ";") {
			m.blank(stop, stop+1)
		}
	}
	if len(items) == 0 {
		return stop, false, ""
	}
	switch first := items[0].from; {
	case m.is(stop, ":") && m.tokens[stop+1].Kind != Number && (len(items) == 1 || items[0].kind == Keyword) && items[0].args == 0 && !m.is(first, "template") && items[0].kind != Tag:
		if items[0].kind == Word && class != "" {
			m.blank(first, stop+1) // a section that a macro names, as Qt's signals
		}
		m.blank(first+1, stop)
		return stop, false, ""
	case m.is(first, "namespace") || m.is(first+1, "namespace") || m.is(first, "extern") && m.is(first+2, "{"):
		return stop, m.is(stop, "{"), ""
	case m.is(first, "using"):
		return stop, false, ""
	case m.is(stop, "}") || stop >= end:
		if !slices.ContainsFunc(items, func(it item) bool { return it.kind != Word || !it.isMacro }) {
			m.blank(first, stop)
		}
		return stop, false, ""
	}
	if n := len(items); n > 2 && m.is(stop, ";") && m.is(items[n-3].from, "class") && items[n-3].kind == Tag && items[n-2].isMacro {
		m.blank(items[n-2].from, items[n-2].to) // class EXPORT Name;
		return stop, false, ""
	}
	if name, brace, ok := m.classHead(items, stop, end); ok {
		return brace, name != "enum", name
	}
	if len(items) > 0 && m.is(from-1, "}") && m.is(stop, ";") && len(items) == 2 && items[0].isMacro && items[0].kind == Word && items[1].kind == Word {
		return stop, false, "" // perhaps "} PACKED name;", which is as good a declaration as any
	}
	m.declaration(items, stop, class, true)
	return stop, false, ""
}

// withoutLeadingMacros blanks those that their place shows to be no part of the declaration below them.
func (m *masker) withoutLeadingMacros(items []item) []item {
	for len(items) > 1 {
		at := 0
		if m.is(items[0].from, "static") && len(items) > 2 && items[1].args != 0 { // it defines a function
			at++
		}
		macro, next := items[at], items[at+1]
		gap := m.tokens[next.from].Line - m.tokens[macro.to-1].Line
		if !macro.isMacro || at == 0 && macro.args != 0 || gap == 0 || next.kind == Punctuation ||
			gap == 1 && next.kind != Tag && !m.is(next.from, "friend") && (at == 0 || !m.is(next.from, "static")) {
			break
		}
		m.blank(items[0].from, macro.to)
		items = items[at+1:]
	}
	return items
}

func (m *masker) statement(call item) {
	m.statements = append(m.statements, m.tokens[call.from:call.to])
	m.blank(call.from, call.to)
}

// unpack turns DECLARE(type, name, (parameters), attributes) into the function's head that it stands for.
func (m *masker) unpack(items []item) bool {
	if len(items) == 0 || slices.ContainsFunc(items, func(it item) bool { return !it.isMacro && it.kind != Modifier }) {
		return false
	}
	call := items[len(items)-1]
	for i, start, previous := call.args+1, call.args+1, 0; call.args != 0 && i < call.to; i = m.after(i) {
		if !m.is(i, ",") {
			continue
		}
		if after := m.after(i + 1); previous > 0 && i == start+1 && m.tokens[start].Kind == Word && m.is(i+1, "(") &&
			(m.is(after, ",") || after == call.to-1) && (m.is(i+2, ")") || m.declares(i+1)) {
			m.keepOne(items[:len(items)-1], -1)
			m.blank(call.from, previous)
			m.blank(start-1, start)
			m.blank(i, i+1)
			m.blank(after, call.to)
			m.parameters(i + 1)
			return true
		}
		previous, start = start, i+1
	}
	return false
}

// declares reports whether a bracketed list has the look of parameters rather than of arguments.
func (m *masker) declares(open int) bool {
	for i := open + 1; i < m.after(open)-1; i = m.after(i) {
		t := &m.tokens[i]
		if t.Kind >= Primitive && t.Kind <= Tag || t.Text == "*" || t.Text == "&" || t.Kind == Word && m.tokens[i+1].Kind == Word {
			return true
		}
	}
	return false
}

// isStatement reports whether the first item is the call of a macro that declares things by itself.
func (m *masker) isStatement(items []item, stop, end int, class string) bool {
	call := items[0]
	if call.args != call.from+1 || m.is(call.from, class) {
		return false
	} else if len(items) == 1 {
		return stop >= end || m.is(stop, "}") || m.is(stop, ";")
	}
	next := items[1]
	if next.args != 0 && m.is(next.from, m.tokens[call.from].Text) && call.isMacro && !slices.ContainsFunc(items[2:min(len(items), 3)], m.isBracket) {
		return true // the same macro again, also on one line
	}
	if m.tokens[next.from].Line == m.tokens[next.from-1].Line || next.kind == Punctuation || len(items) == 2 && next.kind == Word && stop < end && (!next.isMacro || next.args == 0) {
		return false // it is a type
	}
	return call.isMacro && (next.args == 0 || next.isMacro) || !call.isMacro && !m.holds(call.args+1, call.to-1, m.tokens[stop-1].Text) // unless K&R
}

func (m *masker) isBracket(it item) bool { return m.is(it.from, "(") }

// templateParameters replaces those that a macro writes, as for enable_if.
func (m *masker) templateParameters(open, end int) {
	for i := open + 1; i < end; i = m.after(i) {
		if m.tokens[i].Kind == Word && m.is(i+1, "(") && LooksLikeMacro(m.tokens[i].Text) {
			m.blank(i+1, m.after(i+1))
		}
	}
}

// split gathers items, and blanks attributes on the way.
func (m *masker) split(i, end int) (items []item, stop int) {
	base := len(m.items)
	for i < end {
		t := &m.tokens[i]
		it := item{from: i, to: m.after(i), kind: t.Kind}
		switch {
		case t.Kind == Punctuation && (t.Text == ";" || t.Text == "{" || t.Text == "}" || t.Text == "=" || t.Text == ":" || t.Text == ","):
			end = i
			continue
		case t.Kind == Attribute:
			if t.Text != "__extension__" {
				it.to = m.afterCall(i)
			}
			m.blank(i, it.to)
			i = it.to
			continue
		case t.Kind == Keyword && t.Text == "requires":
			to := m.afterConstraint(i, end)
			m.blank(i, to)
			i = to
			continue
		case t.Text == "template":
			it.to = m.afterAngles(i+1, end)
			m.templateParameters(i+1, it.to)
		case t.Kind == Word || t.Text == "operator" || t.Text == "~" || t.Text == "::":
			it.kind, it.to = Word, m.afterName(i, end)
			it.isMacro = it.to == i+1 && LooksLikeMacro(t.Text)
			if m.is(it.to, "(") && !m.isPointerDeclarator(it.to) {
				it.args, it.to = it.to, m.after(it.to)
			}
		}
		m.items, i = append(m.items, it), it.to
	}
	items, m.items = slices.Clone(m.items[base:]), m.items[:base]
	return items, end
}

// isPointerDeclarator recognises "(*name)" and "(name)(".
func (m *masker) isPointerDeclarator(open int) bool {
	if m.tokens[open+1].Kind == Word && m.is(open+2, "*") && m.is(open+4, ")") && m.is(open+5, "(") {
		return true
	}
	return m.is(open+1, "*") || m.is(open+2, ")") && m.is(open+3, "(") && m.tokens[open-1].Kind == Word &&
		(int(m.tokens[open].Start) > m.tokens[open-1].End() || !LooksLikeMacro(m.tokens[open-1].Text))
}

// No real list of template arguments is longer, and looking further would be quadratic.
const maxAngleTokens = 400

func (m *masker) afterAngles(open, end int) int {
	for i, depth := open, 0; m.is(open, "<") && i < min(end, open+maxAngleTokens) && !m.is(i, ";"); i = m.after(i) {
		if m.is(i, "<") {
			depth++
		} else if m.is(i, ">") {
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return open
}

func (m *masker) afterName(i, end int) int {
	for i < end {
		switch {
		case m.is(i, "::") || m.is(i, "~"):
			i++
		case m.is(i, "operator") && m.tokens[i].Kind == Keyword:
			for i = m.after(i + 1); i < end && !m.is(i, "(") && !m.is(i, ";"); {
				i++
			}
			return min(i, end)
		default:
			if i = m.afterAngles(i+1, end); !m.is(i, "::") {
				return i
			}
		}
	}
	return i
}

// classHead cleans "class API Name final : bases {". It gives "enum" as the name of any enum.
func (m *masker) classHead(items []item, stop, end int) (name string, brace int, ok bool) {
	tag := slices.IndexFunc(items, func(it item) bool { return it.kind == Tag })
	if tag < 0 || !m.is(stop, "{") && !m.is(stop, ":") {
		return "", 0, false
	}
	names := items[tag+1:]
	if len(names) > 0 && names[0].kind == Tag {
		names = names[1:]
	}
	if last := len(names) - 1; last > 0 && m.is(names[last].from, "final") {
		names = names[:last]
	}
	if slices.ContainsFunc(names, func(it item) bool { return it.kind != Word || it.args != 0 && !it.isMacro }) ||
		len(names) > 1 && names[len(names)-1].args != 0 {
		return "", 0, false
	}
	for brace = stop; brace < end && !m.is(brace, "{"); brace = m.after(brace) {
		if m.is(brace, ";") {
			return "", 0, false
		}
	}
	m.keepOne(items[:tag], -1)
	kept := bestWord(names, false)
	if m.keepOne(names, kept); kept >= 0 {
		name = m.tokens[names[kept].from].Text
	}
	if m.is(items[tag].from, "enum") {
		name = "enum"
	}
	return name, brace, true
}

// bestWord returns the last name that doesn't look like a macro, else the last, else -1.
func bestWord(items []item, withArgs bool) int {
	best := -1
	for i, it := range items {
		if it.kind == Word && (withArgs || it.args == 0) && (best < 0 || !it.isMacro || items[best].isMacro) {
			best = i
		}
	}
	return best
}

// keepOne blanks every name but one, and the arguments of that.
func (m *masker) keepOne(items []item, kept int) {
	for i, it := range items {
		if it.kind == Word && i != kept {
			m.blank(it.from, it.to)
		} else if it.args != 0 {
			m.blank(it.args, it.to)
		}
	}
}

// specifiers leaves one type among what precedes a declared name, and reports whether there is one.
func (m *masker) specifiers(items []item) bool {
	types := items
	if star := slices.IndexFunc(items, func(it item) bool { return m.is(it.from, "*") || m.is(it.from, "&") }); star >= 0 {
		types = items[:star]
	}
	kept := bestWord(types, true)
	for i, it := range types {
		if it.kind == Tag && i+1 < len(types) && types[i+1].kind == Word {
			m.keepOne(items, i+1)
			return true
		} else if it.kind == Primitive {
			m.keepOne(items, -1)
			return true
		}
	}
	m.keepOne(items, kept)
	return kept >= 0
}

// functionName returns the item that has a function's parameters, or -1.
func (m *masker) functionName(items []item, class string) int {
	best, bestScore := -1, 0
	for i, it := range items {
		if it.kind == Punctuation && (m.is(it.from, "(") || m.is(it.from, "->") || m.is(it.from, "[") && i > 0) {
			break
		}
		if it.args == 0 || m.tokens[it.args+1].Kind == Number || m.tokens[it.args+1].Kind == Quoted {
			continue
		}
		score := 1
		if !it.isMacro || m.is(it.from, class) {
			score += 2
		}
		if i > 0 && items[i-1].kind != Modifier && (items[i-1].args == 0 || i == len(items)-1 && score > 1) || it.args > it.from+1 || m.is(it.from, class) {
			score++
		}
		if score > bestScore || score == 1 && bestScore == 1 {
			best, bestScore = i, score
		}
	}
	return best
}

func (m *masker) declaration(items []item, stop int, class string, outermost bool) {
	at := m.functionName(items, class)
	if at < 0 || !outermost || m.is(items[0].from, "typedef") && at == len(items)-2 && !items[at+1].isMacro {
		m.variable(items)
		return
	}
	name, before, rest := items[at], items[:at], items[at+1:]
	word := bestWord(before, false)
	switch isPlain := name.isMacro && !m.is(name.from, class); {
	case m.is(name.args+1, "(") && m.after(name.args+1) == name.to-1 && word == at-1 && at > 1: // name OF((int))
		m.blank(name.from, name.args+1)
		m.blank(name.to-1, name.to)
		name.args, before = name.args+1, items[:word]
	case isPlain && at == 0 && len(rest) == 0 && m.wrapsFunction(name): // EXPORT(int name(void))
		m.blank(name.from, name.args+1)
		m.blank(name.to-1, name.to)
		return
	case isPlain && at > 0 && len(rest) == 0 && m.is(stop, "{") && name.to > name.args+2 && !m.declares(name.args) &&
		!slices.ContainsFunc(before, func(it item) bool { return !it.isMacro }): // END_TEST START_TEST(name) { ... }
		m.keepOne(before, -1)
		m.rename(name, "T f()", 2)
		return
	case isPlain && len(rest) > 0 && m.is(rest[0].from, "("): // PREFIXED(name)(int)
		m.rename(name, "f", 0)
		name.args, rest = rest[0].from, rest[1:]
	case isPlain && !m.is(stop, "{") && (len(rest) > 0 && rest[len(rest)-1].kind == Word && !rest[len(rest)-1].isMacro ||
		at > 1 && word == at-1 && !before[word].isMacro && slices.ContainsFunc(before[:word], func(it item) bool { return it.kind != Modifier && !it.isMacro }) ||
		slices.ContainsFunc(rest, func(it item) bool { return m.is(it.from, "(") })):
		m.variable(items)
		return
	case isPlain && !slices.ContainsFunc(before, func(it item) bool { return it.kind != Modifier && it.args == 0 }) && (at == 0 || before[at-1].args == 0 || m.tokens[name.from].Line > m.tokens[name.from-1].Line && m.is(stop, ";")):
		if m.is(stop, "{") { // TEST(suite, name) { ... }
			m.rename(name, "T f()", 2)
		} else if m.is(stop, ";") {
			m.blank(items[0].from, stop)
		}
		return
	}
	if m.is(name.from, class) || m.is(name.from, "~") || m.is(name.from, "operator") && m.tokens[name.from+1].Kind != Punctuation && m.tokens[name.from+1].Kind != Keyword && m.tokens[name.from+1].Kind != Quoted {
		m.keepOne(before, -1)
	} else {
		m.specifiers(before)
	}
	m.parameters(name.args)
	if len(rest) > 1 && rest[0].args == 0 && !rest[len(rest)-1].isMacro && m.is(stop, ";") || m.is(stop, ",") {
		return // the parameters' types follow, in the style of K&R
	}
	for _, it := range rest {
		if m.is(it.from, "->") {
			break
		}
		if it.kind == Word && !m.is(it.from, "override") && !m.is(it.from, "final") {
			m.blank(it.from, it.to)
		}
	}
}

// wrapsFunction reports whether the one argument of a macro is a function's head.
func (m *masker) wrapsFunction(call item) bool {
	i := call.args + 1
	for m.tokens[i].Kind >= Primitive && m.tokens[i].Kind <= Tag || m.tokens[i].Kind == Word || m.is(i, "*") {
		i++
	}
	return i > call.args+2 && m.tokens[i-1].Kind == Word && m.is(i, "(") && m.after(i) == call.to-1
}

// rename puts a stand-in, with a name at the given offset, over a macro call that names a function.
func (m *masker) rename(call item, standIn string, offset int) {
	start := int(m.tokens[call.from].Start)
	if room := m.text[start:m.tokens[call.to-1].End()]; len(room) >= len(standIn) && !slices.Contains(room[:len(standIn)], '\n') {
		m.names[start+offset] = m.spell(call.from, call.to)
		blank(room)
		copy(room, standIn)
	}
}

func (m *masker) parameters(open int) {
	for i, end := open+1, m.after(open)-1; i < end; i++ {
		items, stop := m.split(i, end)
		if len(items) > 2 && !slices.ContainsFunc(items, func(it item) bool { return m.is(it.from, "<") }) { // outside a name's brackets, that is an operator in an argument
			m.declaration(items, stop, "", false)
		}
		if m.is(stop, "=") && m.is(stop+1, "{") {
			m.overwrite(stop+1, m.after(stop+1), "0")
		}
		for i = stop; i < end && !m.is(i, ","); {
			i = m.after(i)
		}
	}
}

// variable cleans a declaration whose name has no parameters right after it.
func (m *masker) variable(items []item) {
	if open := slices.IndexFunc(items, func(it item) bool { return m.is(it.from, "(") }); open >= 0 {
		if open > 0 && items[open-1].kind != Keyword {
			m.specifiers(items[:open])
			m.keepOne(items[open:], -1)
		}
		return
	}
	if bounds := slices.IndexFunc(items, func(it item) bool { return m.is(it.from, "[") }); bounds > 1 {
		m.keepOne(items[bounds:], -1)
		if items[bounds-1].kind == Word {
			m.specifiers(items[:bounds-1])
		}
		return
	}
	// The name comes after a type, and after any star.
	first := slices.IndexFunc(items, func(it item) bool { return it.kind == Word && !it.isMacro || it.kind == Primitive }) + 1
	for i, it := range items {
		if m.is(it.from, "*") || m.is(it.from, "&") || it.kind == Primitive {
			first = i + 1
		}
	}
	if first == len(items) && first > 1 && items[first-1].kind == Word {
		first--
	}
	if name := bestWord(items[first:], false); name >= 0 && first+name > 0 && items[first+name-1].kind != Tag {
		m.specifiers(items[:first+name])
		m.keepOne(items[first+name:], 0)
	}
}
