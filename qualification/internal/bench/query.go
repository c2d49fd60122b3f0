package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/compass-graph/compass/qualification/internal/trial"
)

const (
	// queryCorpus is the one whose symbols the queries name.
	queryCorpus = "go-std"
	// queryBound is what a query may take beyond its check for freshness.
	queryBound = 50 * time.Millisecond
	queryLead  = 5
	// calledSymbol has a name of its own, so both tools take it for the same function.
	calledSymbol = "ParseMediaType"
)

// queries needs both trees built, and not edited since.
func (b *bench) queries(compass, peer tool) error {
	commands := [][]string{
		{"update"},
		{"callers", calledSymbol},
		{"callers", "http.Client.Do"},
		{"callees", "http.Client.do"},
		{"explain", "bufio.Reader.Read"},
		{"search", "header"},
		{"impact", "textproto.CanonicalMIMEHeaderKey"},
		{"impact", "net/url/url.go", "--tests"},
		{"path", "http.Get", "net.Dialer.DialContext"},
		{"context", "how does json decode struct fields with tags"},
	}
	// They take turns, so that a drift in the machine's speed does not pass for a difference.
	samples := make([]trial.Samples, len(commands))
	var theirs trial.Samples
	trial.Settle()
	for round := range 1 + b.runs {
		for i, arguments := range commands {
			sample, err := compass.ask(slices.Concat(arguments, []string{"--out", compass.state})...)
			if err != nil {
				return err
			}
			samples[i] = append(samples[i], sample)
		}
		if round <= b.peerRuns {
			sample, err := peer.ask("callers", calledSymbol)
			if err != nil {
				return err
			}
			theirs = append(theirs, sample)
		}
	}
	// The first round only warms the caches.
	unchanged, callers, theirs := samples[0][1:], samples[1][1:], theirs[1:]

	table(fmt.Sprintf("**Queries on %s**: an update that finds no change takes %s.", queryCorpus, timing(unchanged)),
		"", "Whole process (spread)", "Beyond that update", "At most")
	for i := 1; i < len(commands); i++ {
		name, runs := "`"+strings.Join(commands[i], " ")+"`", samples[i][1:]
		beyond := runs.Median().Wall - unchanged.Median().Wall
		row(name, timing(runs), fmt.Sprintf("%d ms", beyond.Milliseconds()), b.bound(name, fmt.Sprintf("%d ms", queryBound.Milliseconds()), beyond <= queryBound))
	}
	lead := ratio(theirs.Median().Wall, callers.Median().Wall)
	table("**Callers**, with Compass's check for freshness.", "", "Compass (spread)", "Peer", "Lead", "Must")
	row("`callers "+calledSymbol+"`", timing(callers), timing(theirs), times(lead), b.bound("callers beside the peer", fmt.Sprint(queryLead, "×"), lead >= queryLead))
	return nil
}
