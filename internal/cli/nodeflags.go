package cli

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/services/parser/source"
	"github.com/assay-btc/assay/services/parser/source/node"
)

// nodeFlags is how this process logs in to nodes. No login leaves it, except to its node.
type nodeFlags struct {
	url    string
	login  node.Login
	access source.Access
}

// addNodeFlags gives them to the commands that may run a parser.
func (a *app) addNodeFlags(root *cobra.Command) {
	n := &a.nodes
	for _, path := range []string{"scan", "shards replay", "jobs retry", "restore", "serve", "worker"} {
		cmd, _, err := root.Find(strings.Fields(path))
		cobra.CheckErr(err)
		flags := cmd.Flags()
		flags.StringVar(&n.url, "node", "", "the `URL` of the node that the --node-* flags are for (default: the source)")
		flags.StringVar(&n.login.Cookie, "node-cookie", "", "Bitcoin Core's .cookie `file`")
		flags.StringVar(&n.login.User, "node-user", "", "the node's RPC `user`")
		flags.StringVar(&n.login.PasswordFile, "node-password-file", "", "a `file` with that user's password")
		flags.StringVar(&n.login.Password, "node-password", "", "the `password` itself; ASSAY_NODE_PASSWORD keeps it out of the process list")
		flags.StringVar(&n.login.CA, "node-ca", "", "a PEM `file` to trust for the node, such as btcd's rpc.cert")
		flags.BoolVar(&n.login.Plaintext, "node-plaintext", false, "send the login without TLS beyond loopback")
		cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
			if a.server != "" && path != "serve" && path != "worker" || path == "worker" && args[0] != "parser" {
				return nil // another process runs the parser
			}
			if err := n.bind(namedSources(cmd, args), path == "worker"); err != nil {
				return usageError{err}
			}
			return nil
		}
	}
}

func namedSources(cmd *cobra.Command, args []string) []string {
	one, _ := cmd.Flags().GetString("source")
	many, _ := cmd.Flags().GetStringToString("source")
	return slices.Concat(args, []string{one}, slices.Collect(maps.Values(many)))
}

// bind gives each node among some sources the login in its URL, and one node that of the flags.
func (n *nodeFlags) bind(sources []string, needed bool) error {
	logins, flagged := map[string]node.Login{}, ""
	for i, url := range append([]string{n.url}, sources...) {
		if url == "" || i > 0 && !node.Is(url) {
			if _, err := os.Stat(url); err != nil && typedLogin.MatchString(url) { // as a path, it would be stored
				return errors.New("a node's URL starts with http:// or https://")
			}
			continue
		}
		address, login, err := node.Address(url)
		if err != nil {
			return err
		}
		if i == 0 {
			flagged = address
		}
		if login.Plaintext = n.login.Plaintext; login.Secret() || !logins[address].Secret() {
			logins[address] = login
		}
	}
	if flagged == "" && len(logins) == 1 {
		flagged = slices.Collect(maps.Keys(logins))[0]
	}
	if flagged != "" {
		login, typed := n.login, logins[flagged]
		if login.User = cmp.Or(typed.User, login.User); typed.Password != "" {
			login.Password, login.PasswordFile, login.Cookie = typed.Password, "", ""
		}
		logins[flagged] = login
	} else if (n.login.Secret() || n.login.CA != "") && (needed || len(logins) > 1) {
		return errors.New("say which node the --node-* flags are for: --node URL")
	}
	for address, login := range logins {
		if err := login.Check(address); err != nil {
			return err
		}
	}
	n.access.Logins = logins
	return nil
}

// typedLogin matches the USER:PASSWORD@ of a URL, also if its scheme was left out.
var typedLogin = regexp.MustCompile(`(://|^|[\s"=/])[^\s"=/:]*:(?:[^\s/]|/[^\s/])\S*@`)

// withoutLogins keeps a mistyped command line's passwords out of its error.
func withoutLogins(message string) string { return typedLogin.ReplaceAllString(message, "$1***@") }
