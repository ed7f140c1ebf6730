package cli

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Completion reads nothing but the command line, so it cannot wait for a data folder or a server.

const valuesKey = "values"

var networks = []string{"mainnet", "testnet3", "testnet4", "signet", "regtest"}

// offer names the values that the shell offers for a flag.
func offer[S ~string](flags *pflag.FlagSet, flag string, values ...S) {
	var names []string
	for _, value := range values {
		names = append(names, string(value))
	}
	cobra.CheckErr(flags.SetAnnotation(flag, valuesKey, names))
}

var (
	takesFile   = regexp.MustCompile(`FILE|SOURCE`)
	takesFolder = regexp.MustCompile(`DIR`)
)

// addCompletion offers paths where the help has FILE, SOURCE or DIR for an
// argument, and `file` or `folder` for a flag.
func (a *app) addCompletion(cmd *cobra.Command) {
	cmd.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	addFlag := func(f *pflag.Flag) {
		var complete cobra.CompletionFunc
		switch placeholder, _ := pflag.UnquoteUsage(f); {
		case f.Annotations[valuesKey] != nil:
			complete = completeValues(f)
		case placeholder == "file":
			complete = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
		case placeholder == "folder":
			complete = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
		default:
			return
		}
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(f.Name, complete))
	}
	cmd.LocalFlags().VisitAll(addFlag)

	arguments, _, _ := strings.Cut(cmd.Use, "--")
	paths := cobra.ShellCompDirectiveDefault
	if takesFolder.MatchString(arguments) {
		paths = cobra.ShellCompDirectiveFilterDirs
	} else if !takesFile.MatchString(arguments) {
		return
	}
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, word string) ([]string, cobra.ShellCompDirective) {
		// What a job reads is on the server.
		remote := a.server != "" && cmd.Flags().Lookup("detach") != nil
		if remote || cmd.ValidateArgs(append(args, word)) != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return nil, paths
	}
}

// completeValues goes on after the last comma of a flag that takes a list.
func completeValues(f *pflag.Flag) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, word string) (offers []string, _ cobra.ShellCompDirective) {
		earlier := ""
		if f.Value.Type() == "stringSlice" {
			earlier = word[:strings.LastIndex(word, ",")+1]
		}
		for _, value := range f.Annotations[valuesKey] {
			if strings.HasPrefix(earlier+value, word) && !slices.Contains(strings.Split(earlier, ","), value) {
				offers = append(offers, earlier+value)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}
