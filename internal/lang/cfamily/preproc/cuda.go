package preproc

// This file takes CUDA's additions out of the code. A .cpp or a .h may have them too.

import "slices"

// maxLaunchTokens bounds the search for the end of a launch's configuration.
const maxLaunchTokens = 400

// cudaLength returns how many of some tokens, from the one at an index, are a qualifier such as
// __global__, or the <<<grid, block>>> of a kernel's launch. Without that, a launch is a plain call.
func cudaLength(at, count int, token func(int) *Token) int {
	is := func(i int, text string) bool { return i >= 0 && i < count && token(i).Text == text }
	thrice := func(i int, text string) bool { return is(i, text) && is(i+1, text) && is(i+2, text) }
	end := min(at+maxLaunchTokens, count)
	switch token(at).Text {
	case "__global__", "__device__", "__host__", "__shared__", "__constant__", "__managed__", "__forceinline__", "__grid_constant__":
		return 1
	case "__launch_bounds__", "__align__", "__cluster_dims__", "__maxnreg__":
		for i := at + 2; i < end && is(at+1, "("); i++ {
			if is(i, ")") && closesAll(at+2, i, is) {
				return i + 1 - at
			}
		}
	case "<":
		if !thrice(at, "<") || is(at-1, "operator") { // operator<< <T>
			return 0
		}
		for i := at + 3; i < end && !is(i, ";"); i++ {
			if thrice(i, ">") && is(i+3, "(") && closesAll(at+3, i, is) {
				return i + 3 - at
			}
		}
	}
	return 0
}

// closesAll reports whether each parenthesis that opens among some tokens closes there.
func closesAll(from, to int, is func(int, string) bool) bool {
	depth := 0
	for i := from; i < to; i++ {
		if is(i, "(") {
			depth++
		} else if is(i, ")") {
			depth--
		}
	}
	return depth == 0
}

// dropCUDA hides CUDA's additions from the grammar. The calls in a launch's configuration stay among the Tokens.
func (p *preparer) dropCUDA() {
	token := func(i int) *Token { return &p.Tokens[p.kept[i]] }
	p.drop(func(at int) int { return cudaLength(at, len(p.kept), token) })
}

// withoutLaunches drops the configuration of each launch in a macro's body.
func withoutLaunches(body []Token) []Token {
	for i := 0; i < len(body); i++ {
		if body[i].Text == "<" {
			body = slices.Delete(body, i, i+cudaLength(i, len(body), func(i int) *Token { return &body[i] }))
		}
	}
	return body
}
