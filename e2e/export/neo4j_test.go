package export

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
)

var idColumn = regexp.MustCompile(`:(START_|END_)?ID\((\w+)\)$`)

// checkNeo4j holds an export to the importer's rules, as its headers state
// them: no id twice, and no relationship without both its nodes.
func checkNeo4j(t *testing.T, a *harness.Assay, flags ...string) map[string]int64 {
	dir, r := export(t, a, append([]string{"bitcoingraph"}, flags...)...)
	all, nodes, ends := files(t, dir), map[string]bool{}, map[string]bool{}
	require.Len(t, r.Rows, 10)
	for name, rows := range r.Rows {
		lines := strings.Fields(all[name+"_header.csv"] + all[name+".csv"])
		require.Len(t, lines, int(rows)+1, name)
		header := strings.Split(lines[0], ",")
		var ids [][]string
		for _, column := range header {
			ids = append(ids, idColumn.FindStringSubmatch(column))
		}
		for _, line := range lines[1:] {
			cells := strings.Split(line, ",")
			if len(cells) != len(header) {
				t.Fatalf("%s has the row %s", name, line)
			}
			for i, id := range ids {
				switch {
				case id == nil:
				case id[1] != "":
					ends[id[2]+cells[i]] = true
				case nodes[id[2]+cells[i]]:
					t.Fatalf("%s has %s twice", name, cells[i])
				default:
					nodes[id[2]+cells[i]] = true
				}
			}
		}
	}
	for end := range ends {
		if !nodes[end] {
			t.Fatalf("%s has no node", end)
		}
	}
	require.Equal(t, r.Rows["addresses"], r.Rows["rel_address_entity"])
	return r.Rows
}

func TestRepeatedCoinbasesAreOneNode(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	a.Scan(realdata.Path(t, "mainnet/scattered"), "--to", "100000")
	for to, repeats := range map[string]int64{"91812": 0, "91842": 1, "91880": 2} {
		rows := checkNeo4j(t, a, "--to", to)
		require.Equal(t, rows["rel_block_tx"]-repeats, rows["transactions"])
	}
	dir, _ := export(t, a, "bitcoingraph", "--from", "91722", "--to", "91722")
	require.Equal(t, "e3bf3d07d4b0375638d5f1db5255fe07ba2c4cb067cd81b84ee974b6585fb468_0,0,50.00000000,pubkey\n", files(t, dir)["outputs.csv"])
}
