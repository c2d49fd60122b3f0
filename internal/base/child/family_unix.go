//go:build unix

package child

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// runFamily runs a command in a session of its own, and kills its process group at the end. Having
// no terminal, the program can't stop to ask for a password either.
func runFamily(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return killFamily(command.Process.Pid) }
	if err := command.Start(); err != nil {
		return err
	}
	err := command.Wait()
	_ = killGroup(command.Process.Pid) // usually empty by now
	return err
}

func killFamily(leader int) error {
	for _, pid := range descendants(leader) {
		_ = syscall.Kill(pid, syscall.SIGKILL) // fails only if it has ended
	}
	return killGroup(leader)
}

// killMarked kills the families that this process started with a variable in their environment.
func killMarked(mark string) {
	for _, pid := range children(os.Getpid()) {
		environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid)) // it may have ended
		if slices.Contains(strings.Split(string(environment), "\x00"), mark) && killFamily(pid) != nil {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it leads no group
		}
	}
}

func killGroup(leader int) error {
	if syscall.Kill(-leader, syscall.SIGKILL) != nil {
		return os.ErrProcessDone
	}
	return nil
}

// descendants also finds those that have left the process group, where there is a Linux /proc.
func descendants(pid int) (found []int) {
	for _, child := range children(pid) {
		found = append(append(found, child), descendants(child)...)
	}
	return found
}

func children(pid int) (found []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list) // the thread may have ended
		for field := range strings.FieldsSeq(string(text)) {
			if child, err := strconv.Atoi(field); err == nil {
				found = append(found, child)
			}
		}
	}
	return found
}
