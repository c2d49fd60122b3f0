// Answers checks that `compass callers` and `compass explain` are complete when they say so, and
// that each real use is a result or a possible site when they don't. `just answers` runs it;
// docs/queries.md has the method. It exits 1 if a real use is missed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
)

// A check is one run over one folder.
type check struct {
	program, root, out string
	languages          []string
	count              int
	seed               uint64
	// withOracle says that a compiler decides which of grep's lines are real uses, and saved is where its answers are kept.
	withOracle bool
	saved      string
	trace      string
	// details takes the lines to read, and why each answer is incomplete.
	details io.Writer
}

func main() {
	c := check{details: io.Discard}
	flag.StringVar(&c.program, "compass", "compass", "the program to check")
	flag.IntVar(&c.count, "n", 200, "how many symbols to ask about")
	flag.Uint64Var(&c.seed, "seed", 1, "chooses the symbols")
	flag.BoolVar(&c.withOracle, "oracle", true, "ask the languages' compilers which lines are real uses")
	flag.StringVar(&c.saved, "answers", "", "a folder in which to keep the compilers' answers")
	flag.StringVar(&c.trace, "trace", "", "a `command` that runs the Python tests, whose calls are then the real uses")
	languages := flag.String("languages", "", "those of the symbols, separated by commas")
	verbose := flag.Bool("v", false, "print the lines that nothing accounts for, and why each answer is incomplete")
	flag.Parse()
	if flag.NArg() != 1 || *languages == "" {
		fmt.Fprintln(os.Stderr, "usage: answers -languages LIST [flags] FOLDER")
		os.Exit(2)
	}
	if *verbose {
		c.details = os.Stderr
	}
	c.root, c.languages = flag.Arg(0), strings.Split(*languages, ",")
	t, err := c.run(context.Background())
	if err == nil {
		fmt.Print(t.table(c.root))
		if t.missed > 0 {
			err = errors.New("some real uses are neither a result nor a possible site")
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "answers:", err)
		os.Exit(1)
	}
}
