package cli

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
)

// Help lists commands in the order in which they are added.
func init() { cobra.EnableCommandSorting = false }

// section puts commands under a heading of the root's help.
func section(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		if cmd.GroupID = title; !cmd.HasParent() {
			root.AddCommand(cmd)
		}
	}
}

// group is a command that only holds others.
func group(use, short, example string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Example: example, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return usageError{fmt.Errorf("%s needs a subcommand; choose %s", use, subcommands(cmd))}
	}}
	cmd.AddCommand(commands...)
	return cmd
}

func subcommands(cmd *cobra.Command) string {
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	return english.WordSeries(names, "or")
}

// builtIn adds cobra's own commands, with examples.
func builtIn(root *cobra.Command) []*cobra.Command {
	others := len(root.Commands())
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	examples := map[string]string{
		"help":       "  assay help findings show",
		"completion": "  assay completion bash > ~/.local/share/bash-completion/completions/assay",
		"bash":       "  assay completion bash > ~/.local/share/bash-completion/completions/assay",
		"zsh":        `  assay completion zsh > "${fpath[1]}/_assay"`,
		"fish":       "  assay completion fish > ~/.config/fish/completions/assay.fish",
		"powershell": "  assay completion powershell | Out-String | Invoke-Expression",
	}
	for cmd := range tree(root) {
		if example, ok := examples[cmd.Name()]; ok {
			cmd.Example = example
		}
	}
	return slices.Clone(root.Commands()[others:])
}

// tree yields a command and all that are below it.
func tree(root *cobra.Command) iter.Seq[*cobra.Command] {
	return func(yield func(*cobra.Command) bool) {
		for queue := []*cobra.Command{root}; len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].Commands()...)
		}
	}
}

// explainArguments makes a command that refuses its arguments say which it takes.
func explainArguments(cmd *cobra.Command) {
	check := cmd.Args
	if check == nil {
		return
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		form := strings.TrimSuffix(cmd.UseLine(), " [flags]")
		switch {
		case check(cmd, args) == nil:
			return nil
		case cmd.HasSubCommands():
			return fmt.Errorf("%s has no subcommand %q; choose %s", cmd.Name(), args[0], subcommands(cmd))
		case len(args) > 0 && check(cmd, args[:len(args)-1]) == nil:
			return fmt.Errorf("%q is one argument too many; write: %s", args[len(args)-1], form)
		case len(args) == 0:
			return fmt.Errorf("an argument is missing; write: %s", form)
		}
		return fmt.Errorf("the arguments do not fit; write: %s", form)
	}
}
