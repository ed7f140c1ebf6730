package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const variableKey = "variable"

// fromEnvironment gives a flag another variable than the one that its name implies.
func fromEnvironment(cmd *cobra.Command, flag, variable string) {
	cobra.CheckErr(cmd.Flags().SetAnnotation(flag, variableKey, []string{variable}))
	cmd.Flags().Lookup(flag).Usage += " [" + variable + "]"
}

// readEnvironment fills in the flags that were not given.
func (a *app) readEnvironment(flags *pflag.FlagSet) (err error) {
	formatGiven := a.json || a.csv
	flags.VisitAll(func(f *pflag.Flag) {
		name := "ASSAY_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		if own := f.Annotations[variableKey]; own != nil {
			name = own[0]
		}
		// ASSAY_VERSION is what an install script would call the release that it wants.
		overruled := f.Changed || f.Name == "version" || formatGiven && (f.Name == "json" || f.Name == "csv")
		if value := os.Getenv(name); value != "" && !overruled {
			if problem := flags.Set(f.Name, value); problem != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", name, plainFlagError(problem)))
			}
		}
	})
	return err
}

func required(cmd *cobra.Command, flag string) { cobra.CheckErr(cmd.MarkFlagRequired(flag)) }

func checkRequired(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(f *pflag.Flag) {
		if _, usage := pflag.UnquoteUsage(f); f.Annotations[cobra.BashCompOneRequiredFlag] != nil && !f.Changed {
			err = errors.Join(err, fmt.Errorf("give --%s: %s", f.Name, usage))
		}
	})
	return err
}

// given returns a flag's value, or nil if it was left out.
func given[T any](c call, flag string, value T) *T {
	if !c.flags.Changed(flag) {
		return nil
	}
	return &value
}

// flagTypes says what a flag of each type takes, in place of its parser's error.
var flagTypes = map[string]string{
	"int": "a whole number", "int32": "a whole number below 2^31", "int64": "a whole number",
	"uint": "a whole number from 0", "uint64": "a whole number from 0", "float64": "a number, such as 0.5",
	"bool": "true or false", "stringSlice": "values with commas between them", "stringToString": "NAME=VALUE",
}

func plainFlagError(err error) error {
	bad, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	f := bad.GetFlag()
	takes := flagTypes[f.Value.Type()]
	if _, own := f.Value.(*lifetime); f.Value.Type() == "duration" && !own {
		takes = "a duration, such as 30s or 5m"
	}
	if takes == "" {
		return fmt.Errorf("--%s: %w", f.Name, bad.Unwrap())
	}
	return fmt.Errorf("--%s takes %s, not %q", f.Name, takes, bad.GetValue())
}
