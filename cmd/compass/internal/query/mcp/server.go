// Package mcp serves the queries as tools of the Model Context Protocol.
//
// Each call first refreshes the graph, through a resident engine, so an answer reflects
// every file saved before it. Other processes can update the graph meanwhile, and
// queries don't wait for one another. Answers are the commands' text, cut
// at a fixed size. No argument leads to a path outside the root, and no tool runs
// the project's code or build tool unless the user allowed it.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/cmd/compass/internal/workspace"
)

const instructions = `Compass holds a graph of this repository's symbols, calls and imports, and updates it before each answer.
Start with overview for the shape of the project, or context for a question about it.
Use callers and impact before changing a symbol. An answer that says Complete needs no grep; any other lists where to look.
Paths are from the repository's root.
Confidence: EXTRACTED is fixed by the language's rules, INFERRED rests on weaker evidence, AMBIGUOUS is one of a few candidates.`

// maxAnswerBytes is about 20,000 tokens, under what common clients accept from a tool.
const maxAnswerBytes = 72_000

// Options say what to serve.
type Options struct {
	Workspace *workspace.Workspace
	Version   string
	// Notice is told of warnings, and of waits for another update.
	Notice func(message string)

	// API holds the timeouts and the cache of the tool api, and ExtractionMode its default mode.
	API            api.Project
	ExtractionMode api.Mode
	AllowCompiled  bool
}

type server struct {
	Options
	*sdk.Server
	turn sync.Mutex // of the tools other than queries, which would otherwise poll for the output folder's lock
}

// Serve answers one client, until that closes its end or ctx is done.
func Serve(ctx context.Context, options Options, in io.ReadCloser, out io.WriteCloser) error {
	s := &server{Options: options}
	s.Server = sdk.NewServer(&sdk.Implementation{Name: "compass", Version: options.Version}, &sdk.ServerOptions{Instructions: instructions})
	s.addTools()
	err := s.Run(ctx, &sdk.IOTransport{Reader: in, Writer: out})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// addTool registers a tool that answers in lines of text. Its error is a tool error.
func addTool[Arguments any](s *server, name, description string, answer func(context.Context, Arguments) ([]string, error)) {
	runsProject := name == "api" && s.AllowCompiled
	tool := &sdk.Tool{
		Name: name, Description: description,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: !runsProject, IdempotentHint: true, OpenWorldHint: new(false)},
	}
	sdk.AddTool(s.Server, tool, func(ctx context.Context, _ *sdk.CallToolRequest, arguments Arguments) (*sdk.CallToolResult, any, error) {
		lines, err := answer(ctx, arguments)
		if err != nil {
			return nil, nil, errors.New(bounded(err.Error()))
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: bounded(strings.Join(lines, "\n"))}}}, nil, nil
	})
}

// inTurn has a tool wait for the others that do so.
func inTurn[Arguments any](s *server, answer func(context.Context, Arguments) ([]string, error)) func(context.Context, Arguments) ([]string, error) {
	return func(ctx context.Context, arguments Arguments) ([]string, error) {
		s.turn.Lock()
		defer s.turn.Unlock()
		return answer(ctx, arguments)
	}
}

func bounded(text string) string {
	if len(text) <= maxAnswerBytes {
		return text
	}
	text = strings.ToValidUTF8(text[:maxAnswerBytes], "")
	if end := strings.LastIndexByte(text, '\n'); end > 0 {
		text = text[:end]
	}
	return fmt.Sprintf("%s\n... cut at %d bytes; ask for less", text, maxAnswerBytes)
}

// update builds the graph, or brings its published files up to date.
func (s *server) update(ctx context.Context) error {
	result, err := s.Workspace.Update(ctx, s.Notice)
	if err != nil {
		return err
	}
	s.warn(result.Warnings)
	return nil
}

func (s *server) warn(warnings []string) {
	for _, warning := range warnings {
		s.Notice("warning: " + warning)
	}
}
