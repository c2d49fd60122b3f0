package child

import (
	"fmt"
	"os/exec"

	"golang.org/x/sys/windows"
)

// runFamily runs a command in a job object, which its children inherit, and ends the job at the end.
func runFamily(command *exec.Cmd) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return fmt.Errorf("create a job object: %w", err)
	}
	defer func() {
		_ = windows.TerminateJobObject(job, 1) // usually empty by now
		_ = windows.CloseHandle(job)
	}()
	command.Cancel = func() error { return windows.TerminateJobObject(job, 1) }
	if err := command.Start(); err != nil {
		return err
	}
	// Joining fails only if the process has ended, and then Wait has the news.
	_ = command.Process.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	return command.Wait()
}

// killMarked leaves it to the library, since Windows doesn't show another process's environment.
func killMarked(string) {}
