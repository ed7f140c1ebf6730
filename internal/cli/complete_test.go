package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
)

func TestCompletionOffersValuesAndPathsOnlyWhereTheyAreMeant(t *testing.T) {
	t.Parallel()
	nothing := fmt.Sprint(":", int(cobra.ShellCompDirectiveNoFileComp))
	files := fmt.Sprint(":", int(cobra.ShellCompDirectiveDefault))
	folders := fmt.Sprint(":", int(cobra.ShellCompDirectiveFilterDirs))
	for line, want := range map[string]string{
		"findings --kind mix":              "mixer mixer-service " + nothing,
		"findings confirm co":              "coinjoin " + nothing,
		"findings confirm mixer ":          nothing,
		"findings --rule wa":               "wasabi1 wasabi2 " + nothing,
		"train gb":                         "gbt " + nothing,
		"trace --through service,":         "service,unnamed-service service,coinjoin service,mixer " + nothing,
		"export graphml --policy f":        "fifo " + nothing,
		"export csv --tables blocks,o":     "blocks,outputs " + nothing,
		"labels import --category sanc":    "sanctions " + nothing,
		"tx ":                              nothing,
		"address --limit ":                 nothing,
		"screen ":                          nothing,
		"status --token ":                  nothing,
		"scan ":                            files,
		"scan blocks ":                     nothing,
		"scan --server 127.0.0.1:7400 ":    nothing,
		"scan --node-cookie ":              files,
		"inspect one.json ":                files,
		"labels import ":                   files,
		"study nonces ":                    files,
		"screen --file ":                   files,
		"restore ":                         folders,
		"export csv --out ":                folders,
		"models show gbt --data ":          folders,
		"elliptic match --server host:74 ": folders,
	} {
		data := filepath.Join(t.TempDir(), "data")
		code, out, _ := run(t, append([]string{cobra.ShellCompRequestCmd, "--data=" + data}, strings.Split(line, " ")...)...)
		assert.Zero(t, code, line)
		assert.Equal(t, want, strings.Join(strings.Fields(out), " "), line)
		assert.NoDirExists(t, data, line)
	}
}

func TestEachShellGetsAScript(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		code, script, _ := run(t, "completion", shell)
		assert.Zero(t, code)
		assert.Contains(t, script, cobra.ShellCompRequestCmd, shell)
	}
}
