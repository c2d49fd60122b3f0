package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func newManCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "man DIR",
		Short:   "Write a man page for each command into a folder",
		Example: "  compass man ~/.local/share/man/man1",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			err := os.MkdirAll(arguments[0], 0o777)
			if err == nil {
				err = writeManPages(command.Root(), arguments[0])
			}
			if err != nil {
				return failed(err)
			}
			return nil
		},
	}
}

// writeManPages writes the page of a command, and those of the commands below it.
// Cobra can do this, but through a Markdown parser that every start would pay for.
func writeManPages(command *cobra.Command, folder string) error {
	var related []string
	if command.HasParent() {
		related = append(related, manName(command.Parent())+"(1)")
	}
	for _, child := range command.Commands() {
		if !child.IsAvailableCommand() {
			continue
		}
		related = append(related, manName(child)+"(1)")
		if err := writeManPages(child, folder); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(folder, manName(command)+".1"), []byte(manPage(command, related)), 0o666)
}

func manName(command *cobra.Command) string {
	return strings.ReplaceAll(command.CommandPath(), " ", "-")
}

func manPage(command *cobra.Command, related []string) string {
	command.InitDefaultHelpFlag()
	var page strings.Builder
	fmt.Fprintf(&page, ".TH %q 1 \"\" %q Compass\n.nh\n", strings.ToUpper(manName(command)), "Compass "+command.Root().Version)
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&page, ".SH %s\n%s\n", title, body)
		}
	}
	section("NAME", manName(command)+` \- `+roff(command.Short))
	section("SYNOPSIS", ".B "+roff(command.UseLine()))
	section("DESCRIPTION", roff(command.Long))
	section("OPTIONS", manFlags(command.NonInheritedFlags()))
	section("INHERITED OPTIONS", manFlags(command.InheritedFlags()))
	if command.Example != "" {
		section("EXAMPLE", ".EX\n"+roff(command.Example)+"\n.EE")
	}
	section("SEE ALSO", strings.Join(related, ", "))
	return page.String()
}

func manFlags(flags *pflag.FlagSet) string {
	if !flags.HasAvailableFlags() {
		return ""
	}
	const width = 72 // which fits 80 columns beside the page's margin
	return ".EX\n" + roff(strings.TrimRight(flags.FlagUsagesWrapped(width), "\n")) + "\n.EE"
}

// roff keeps text from being read as an escape or a request, and its quotes from being curled.
func roff(text string) string {
	escaped := strings.NewReplacer(`\`, `\e`, "'", `\(aq`, "`", `\(ga`, `"`, `\(dq`, "\n.", "\n\\&.").Replace("\n" + text)
	return escaped[1:]
}
