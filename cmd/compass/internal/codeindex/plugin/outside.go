package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Outside returns a plugin that is a program. That runs in an empty folder and is told
// no absolute path, so a word of the command that names a file in base is made absolute.
func Outside(command []string, base string, timeout time.Duration) Plugin {
	command = slices.Clone(command)
	for i, word := range command {
		name, err := filepath.Abs(filepath.Join(base, word))
		isBareProgram := i == 0 && filepath.Base(word) == word
		if info, missing := os.Stat(name); err == nil && missing == nil && !info.IsDir() && !isBareProgram {
			command[i] = name
		}
	}
	return &outside{command: command, timeout: timeout}
}

type outside struct {
	command []string
	timeout time.Duration
	folder  string
	session *Session
}

type call struct {
	Method  string   `json:"method"`
	Version string   `json:"version,omitempty"`
	Files   []string `json:"files,omitempty"`
	Entries *Entries `json:"entries,omitempty"`
}

// A reply has one of its fields.
type reply struct {
	Result json.RawMessage `json:"result"`
	Error  string          `json:"error"`
	Read   string          `json:"read"`
}

// call serves the plugin's reads until it answers.
func (o *outside) call(source *Source, request call, result any, check func() error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("plugin %s: %s: %w", filepath.Base(o.command[len(o.command)-1]), request.Method, err)
		}
	}()
	for o.session.Send(request); ; {
		var r reply
		switch err := o.session.Receive(&r); {
		case errors.Is(err, io.EOF):
			return errors.New("it ended without a reply")
		case err != nil:
			return err
		case r.Error != "":
			return errors.New(r.Error)
		case r.Read != "" && source != nil:
			if text, err := source.Read(r.Read); err != nil {
				o.session.Send(map[string]string{"error": err.Error()})
			} else {
				o.session.Send(map[string]string{"text": text})
			}
		case r.Result == nil || string(r.Result) == "null":
			return errors.New("result: missing")
		default:
			if err := Decode(r.Result, result); err != nil {
				return fmt.Errorf("result: %w", err)
			}
			return check()
		}
	}
}

func (o *outside) Describe(ctx context.Context) (info Info, err error) {
	if o.folder, err = os.MkdirTemp("", "compass-plugin-"); err != nil {
		return info, err
	}
	if o.session, err = Start(ctx, o.command, o.folder, o.timeout); err != nil {
		return info, err
	}
	err = o.call(nil, call{Method: "describe", Version: Version}, &info, func() error { return required("id", info.ID) })
	return info, err
}

func (o *outside) CanHandle(_ context.Context, source *Source) (can bool, err error) {
	request := call{Method: "canHandle"}
	for _, file := range source.Files {
		request.Files = append(request.Files, file.Path)
	}
	err = o.call(source, request, &can, func() error { return nil })
	return can, err
}

func (o *outside) DetectEntries(_ context.Context, source *Source) (entries Entries, err error) {
	err = o.call(source, call{Method: "detectEntries"}, &entries, func() error { return checkEntries(source, &entries) })
	return entries, err
}

func (o *outside) ExtractSymbols(_ context.Context, source *Source, entries Entries) (*Result, error) {
	result := new(Result)
	err := o.call(source, call{Method: "extractSymbols", Entries: &entries}, result, func() error { return checkResult(source, result) })
	return result, err
}

func (o *outside) DetectPatterns(_ context.Context, source *Source) (patterns []Symbol, err error) {
	err = o.call(source, call{Method: "detectPatterns"}, &patterns, func() error {
		return (&checker{source: source}).symbols("result", patterns, nil)
	})
	return patterns, err
}

func (o *outside) Close() {
	if o.session != nil {
		o.session.Close()
	}
	if o.folder != "" {
		_ = os.RemoveAll(o.folder)
	}
}
