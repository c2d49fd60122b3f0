package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
)

const (
	exitDone   = 0
	exitFailed = 1 // the work failed
	exitUsage  = 2 // bad usage or config
	exitFound  = 3 // a check found something
)

// An exitError gives a command's error its exit code. An error without one comes
// from cobra's parsing of the command line.
type exitError struct {
	error
	code int
}

func (e exitError) Unwrap() error { return e.error }

func failed(err error) error        { return exitError{err, exitFailed} }
func misconfigured(err error) error { return exitError{err, exitUsage} }
func found(err error) error         { return exitError{err, exitFound} }

// reportExit prints the error, if any, and returns the exit code.
func reportExit(stderr *printer, command *cobra.Command, err error) int {
	if err == nil {
		return exitDone
	}
	prefix := "compass: "
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		stderr.line("%s%s", prefix, line)
		prefix = ""
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	stderr.line("Run '%s --help' for usage.", command.CommandPath())
	return exitUsage
}
