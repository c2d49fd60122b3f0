package preproc

import (
	"strconv"
	"strings"
)

// Truth is the value of a condition of which parts may be unknown.
type Truth uint8

// The truths, in order. Unlikely and Likely rest on an assumption about the platform.
const (
	No Truth = iota
	Unlikely
	Maybe
	Likely
	Yes
)

// Definitions says whether a macro is defined and, where it is at least Likely, as what.
type Definitions func(name string) (defined Truth, body string)

// Holds evaluates the condition of an #if.
func Holds(test string, definitions Definitions) Truth {
	if name, ok := strings.CutPrefix(test, "! defined "); ok && !strings.Contains(name, " ") { // every header has such a guard
		defined, _ := definitions(name)
		return Yes - defined
	}
	budget := 2000
	c := condition{Split(test, false), definitions, &budget}
	return c.binary(0).truth()
}

type number struct {
	value          int64
	known, assumed bool
}

func (n number) truth() Truth {
	switch {
	case !n.known:
		return Maybe
	case n.assumed && n.value == 0:
		return Unlikely
	case n.assumed:
		return Likely
	case n.value == 0:
		return No
	}
	return Yes
}

func (t Truth) number() number {
	return number{int64(t / Likely), t != Maybe, t == Likely || t == Unlikely}
}

type condition struct {
	rest        []Token
	definitions Definitions
	budget      *int // operands left, which also bounds macros that name themselves
}

func (c *condition) take() (t Token) {
	if len(c.rest) > 0 {
		t, c.rest = c.rest[0], c.rest[1:]
	}
	return t
}

func (c *condition) accept(text string) bool {
	found := len(c.rest) > 0 && c.rest[0].Text == text
	if found {
		c.take()
	}
	return found
}

func precedence(operator string) int {
	switch operator {
	case ")":
		return 0
	case "||":
		return 1
	case "&&":
		return 2
	case "==", "!=", "<", ">", "<=", ">=":
		return 3
	case "+", "-":
		return 4
	}
	return 5
}

func (c *condition) binary(above int) number {
	left := c.operand()
	for len(c.rest) > 0 && precedence(c.rest[0].Text) > above {
		operator := c.take().Text
		left = apply(operator, left, c.binary(precedence(operator)))
	}
	return left
}

func apply(operator string, a, b number) number {
	known, assumed, holds := a.known && b.known, a.assumed || b.assumed, false
	switch operator {
	case "||":
		return max(a.truth(), b.truth()).number()
	case "&&":
		return min(a.truth(), b.truth()).number()
	case "+":
		return number{a.value + b.value, known, assumed}
	case "-":
		return number{a.value - b.value, known, assumed}
	case "*":
		return number{a.value * b.value, known, assumed}
	case "==", "!=":
		holds = (a.value == b.value) == (operator == "==")
	case "<", ">=":
		holds = (a.value < b.value) == (operator == "<")
	case ">", "<=":
		holds = (a.value > b.value) == (operator == ">")
	default:
		known = false
	}
	if holds {
		return number{1, known, assumed}
	}
	return number{0, known, assumed}
}

func (c *condition) operand() number {
	if *c.budget--; *c.budget < 0 {
		c.rest = nil
	}
	switch t := c.take(); {
	case t.Text == "!":
		return (Yes - c.operand().truth()).number()
	case t.Text == "-":
		return apply("-", number{known: true}, c.operand())
	case t.Text == "(":
		inner := c.binary(0)
		c.accept(")")
		return inner
	case t.Text == "defined":
		bracketed := c.accept("(")
		defined, _ := c.definitions(c.take().Text)
		if bracketed {
			c.accept(")")
		}
		return defined.number()
	case t.Kind == Number:
		digits := t.Text
		for last := digits[len(digits)-1] | 0x20; last == 'u' || last == 'l'; last = digits[len(digits)-1] | 0x20 {
			digits = digits[:len(digits)-1]
		}
		value, err := strconv.ParseInt(digits, 0, 64)
		return number{value: value, known: err == nil}
	case t.Kind == Word && len(c.rest) > 0 && c.rest[0].Text == "(":
		for depth := 0; len(c.rest) > 0; {
			if text := c.take().Text; text == "(" {
				depth++
			} else if text == ")" {
				if depth--; depth == 0 {
					break
				}
			}
		}
	case t.Kind == Word:
		defined, body := c.definitions(t.Text)
		if defined >= Likely {
			inner := condition{Split(body, false), c.definitions, c.budget}
			n := inner.binary(0)
			n.assumed = n.assumed || defined == Likely
			return n
		}
		return defined.number()
	}
	return number{}
}
