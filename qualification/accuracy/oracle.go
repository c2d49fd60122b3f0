// Package accuracy scores a graph against oracles: the compilers and type
// checkers of its languages.
//
// An oracle shares no code with the resolver and never sees the graph. It speaks
// of files, lines and names only, and the scorer finds the nodes that they mean.
// Every link of the graph is a claim, whatever its confidence. What an oracle
// can't decide, or didn't compile, is reported apart and never counted as right.
package accuracy

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// An oracle asks one toolchain what the files of a tree mean.
type oracle struct {
	name      string
	languages []string // as the graph names them
	needs     string   // if set, how the name of some file must end for the oracle to run
	run       func(context.Context, tree) ([]record, error)
	// score, if set, takes the place of the usual comparison.
	score func(nodes *nodeIndex, links []graphdoc.Link, languages []string, records []record, examples int) []Score
}

func oracles() []oracle {
	return []oracle{
		goOracle(),
		typeScriptOracle(),
		pythonOracle(),
		javaOracle(),
		cSharpOracle(),
		rustOracle(),
		clangOracle(),
	}
}

// A tree is what an oracle is asked about.
type tree struct {
	root  string   // absolute, with symbolic links resolved
	files []string // the scanned files of the oracle's languages: sorted slash paths from root
}

// compiled is the Kind of a record which says that the oracle checked File.
const compiled = "file"

// leftOut is the Kind of a record which says that the oracle didn't compile the
// declaration From, though it checked its file, as when a cfg rules it out.
// Without From, it says so of all that start from Line to EndLine.
const leftOut = "left_out"

// A record is one statement of an oracle, and one line of its NDJSON:
//
//	{"kind":"file","file":"app.py"}
//	{"kind":"calls","file":"app.py","line":9,"name":"close","cause":"method of a local",
//	 "from":{"file":"app.py","line":7,"name":"run"},"to":[{"file":"db.py","line":4,"name":"close"}]}
//	{"kind":"imports","file":"app.py","line":1,"to":[{"file":"db.py"}]}
//	{"kind":"imports","file":"app.py","line":2,"outside":true}
//
// A site with no To that is neither Outside nor Undecided has no target, as a
// call of a parameter has none: a link for it is an error.
type record struct {
	// Kind is "file", or a relation: calls, imports, extends, implements, field_read or field_write.
	Kind string `json:"kind"`
	// File and Line locate the site; for a call, the callee's name. EndLine is for
	// a site that the graph may place on any of several lines.
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	EndLine int    `json:"end_line,omitempty"`
	// Name is the callee's last name as written, if it has one.
	Name string `json:"name,omitempty"`
	// From is the caller or the subtype. Left out, it is File itself.
	From place `json:"from,omitzero"`
	// To lists the targets inside the tree. Each makes a pair with From.
	To []place `json:"to,omitempty"`
	// Optional pairs are right if linked, but don't count toward recall: calls of
	// module-level variables and constants, and uses of a local type's fields.
	Optional  bool `json:"optional,omitempty"`
	Outside   bool `json:"outside,omitempty"`   // a target lies outside the tree
	Undecided bool `json:"undecided,omitempty"` // the oracle can't tell
	// Cause is the site's syntactic shape, by which misses and errors are grouped.
	Cause string `json:"cause,omitempty"`
}

// A place is a declaration, a file (no Name) or a package (only Package).
type place struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"` // any line of the declaration, best that of its name
	Name string `json:"name,omitempty"`
	// Qualified is the name with its enclosing types and functions, as Outer.name.
	// It is needed only where one thing is declared in several spots, as overloads are.
	Qualified string `json:"qualified,omitempty"`
	Package   string `json:"package,omitempty"` // a folder; "." is the root
}

func readRecords(r io.Reader) ([]record, error) {
	var records []record
	decoder := json.NewDecoder(r)
	decoder.DisallowUnknownFields()
	for {
		var next record
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, fmt.Errorf("record %d: %w", len(records)+1, err)
		}
		records = append(records, next)
	}
}

func writeRecords(w io.Writer, records []record) error {
	buffer := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffer)
	for i := range records {
		if err := encoder.Encode(&records[i]); err != nil {
			return err
		}
	}
	return buffer.Flush()
}

// runScript runs `INTERPRETER SCRIPT ROOT ARGUMENTS` in the tree's root, with the tree's
// files as a JSON array on stdin, and reads records from its stdout. The script
// is written to a scratch folder under the given file name.
func runScript(ctx context.Context, t tree, interpreter, name string, source []byte, arguments ...string) (records []record, err error) {
	scratch, err := os.MkdirTemp("", "compass-oracle-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	script := filepath.Join(scratch, name)
	if err := os.WriteFile(script, source, 0o600); err != nil {
		return nil, err
	}
	files, err := json.Marshal(t.files)
	if err != nil {
		return nil, err
	}
	var stderr strings.Builder
	command := exec.CommandContext(ctx, interpreter, append([]string{script, t.root}, arguments...)...)
	command.Dir, command.Stdin, command.Stderr = t.root, bytes.NewReader(files), &stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", interpreter, err, strings.TrimSpace(stderr.String()))
	}
	return readRecords(bytes.NewReader(output))
}
