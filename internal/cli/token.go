package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/words"
)

// ownToken admits the token in a file, which it makes if it is missing.
func ownToken(tokens rpc.Tokens, file string) (string, error) {
	token, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(token) == 0 {
		token = []byte(rand.Text() + "\n")
		err = os.WriteFile(file, token, 0o600)
	}
	if err != nil {
		return "", err
	}
	text := strings.TrimSpace(string(token))
	return text, tokens.Add(text, rpc.Caller{Name: "operator", Role: rpc.Operator})
}

func (a *app) newToken() *cobra.Command {
	var roleName string
	cmd := &cobra.Command{
		Use: "token NAME", Short: "Make a token, and its line for a --tokens file", Args: cobra.ExactArgs(1),
		Long:    "Make a token. It goes to standard error, and its line for a --tokens file, which has only its hash, to standard output.",
		Example: "  assay token compliance --role analyst >> tokens",
		RunE: func(_ *cobra.Command, args []string) error {
			role, err := rpc.ParseRole(roleName)
			if err != nil {
				return usageError{err}
			}
			if name := args[0]; words.ShellWord(name) != name {
				return usageError{errors.New("a token's name takes letters, digits, dots and dashes")}
			}
			token := rand.Text()
			fmt.Fprintln(a.stderr, token)
			_, err = fmt.Fprintln(a.out, rpc.Line(args[0], role, token))
			return err
		},
	}
	cmd.Flags().StringVar(&roleName, "role", "reader", "reader, analyst or operator")
	offer(cmd.Flags(), "role", rpc.Reader.String(), rpc.Analyst.String(), rpc.Operator.String())
	return cmd
}
