package export

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/internal/simulate"
)

const totalsSQL = `SELECT
	(SELECT min(height) FROM blocks) AS "from", (SELECT max(height) FROM blocks) AS height, (SELECT arg_max(hash, height) FROM blocks) AS tip,
	(SELECT count(*) FROM blocks) AS blocks, (SELECT count(*) FROM transactions) AS transactions,
	(SELECT count(*) FROM inputs) AS inputs, (SELECT count(*) FROM outputs) AS outputs,
	(SELECT count(*) FROM addresses) AS addresses, (SELECT count(*) FROM entities) AS entities,
	(SELECT count(*) FROM findings WHERE kind = 'coinjoin') AS coinjoins,
	(SELECT count(*) FROM inputs WHERE value_sat IS NULL) AS unresolved_inputs, (SELECT count(*) FROM inputs WHERE prev_height IS NULL) AS earlier_inputs,
	(SELECT sum(fee_sat)::BIGINT FROM transactions) AS fees_sat, (SELECT count(*) FROM transactions WHERE fee_sat IS NULL) AS unknown_fees`

// checkTables exports a graph as Parquet and as CSV, and gives the first's folder.
func checkTables(t *testing.T, a *harness.Assay) string {
	status := a.Status()
	dir, r := export(t, a, "parquet")
	totals := query[harness.Totals](t, dir, totalsSQL)[0]
	totals.Network = r.Network
	require.Equal(t, status.Totals, totals)
	require.Equal(t, record{1, status.Network, status.Tip, status.Digest, status.From, status.Height, status.Height, nil, r.Rows}, r)
	require.Equal(t, status.Outputs, r.Rows["outputs"])

	csv, same := export(t, a, "csv")
	require.Equal(t, r, same)
	checks := []string{
		differing("SELECT prev_height, prev_txid, prev_vout, value_sat, type, address, height FROM inputs WHERE prev_height IS NOT NULL",
			"FROM outputs WHERE spent_height IS NOT NULL"),
		differing("SELECT txid, outputs, output_sat FROM transactions", "SELECT txid, max(vout) + 1, sum(value_sat) FROM outputs GROUP BY txid"),
		differing("SELECT txid, inputs FROM transactions WHERE NOT coinbase", "SELECT txid, max(vin) + 1 FROM inputs GROUP BY txid"),
		differing("SELECT address, first_height FROM addresses",
			"SELECT address, min(height) FROM (SELECT address, height FROM outputs UNION ALL SELECT address, height FROM inputs) WHERE address IS NOT NULL GROUP BY address"),
		differing("SELECT entity, addresses FROM entities", "SELECT entity, count(*) FROM addresses GROUP BY entity"),
	}
	for _, name := range tables {
		checks = append(checks, differing("SELECT COLUMNS(*)::VARCHAR FROM "+name, fmt.Sprintf("FROM read_csv('%s/%s.csv', all_varchar = true, header = true)", csv, name)))
	}
	none(t, dir, checks...)

	type row struct {
		harness.Tx
		Paid     []string
		Coinbase bool `json:",string"`
	}
	sample := query[row](t, dir, `SELECT * EXCLUDE (inputs, outputs, coinbase), coinbase::VARCHAR AS "Coinbase", (SELECT list(coalesce(address, '') ORDER BY vout) FROM outputs o WHERE o.txid = t.txid) AS paid
		FROM (FROM transactions ORDER BY txid LIMIT 50) t`)
	var txids []string
	for _, r := range sample {
		txids = append(txids, r.Txid)
	}
	for i, tx := range harness.Each[harness.Tx](a, "tx", txids) {
		got := sample[i]
		require.Equal(t, []any{tx.Height, tx.Time, tx.Size, tx.Weight, tx.Coinbase, tx.Version, tx.LockTime, tx.Fee},
			[]any{got.Height, got.Time, got.Size, got.Weight, got.Coinbase, got.Version, got.LockTime, got.Fee})
		for n, out := range tx.Outputs {
			require.Equal(t, out.Address, got.Paid[n])
		}
	}
	return dir
}

func TestARealRun(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	require.NotZero(t, a.Scan(realdata.Path(t, "mainnet/run-831328")).UnresolvedInputs)
	checkTables(t, a)
	checkNeo4j(t, a, "--from", "831333")
}

func TestASimulatedChain(t *testing.T) {
	t.Parallel()
	chain, _ := harness.Simulate(t, simulate.Options{Seed: 5, Transactions: 45_000})
	a := harness.New(t)
	a.Scan(chain, "--to", "150", "--range-size", "1MiB")
	status := a.Scan(chain, "--range-size", "1MiB")
	middle := fmt.Sprint((status.Height + 100) / 2)

	t.Run("tables", func(t *testing.T) {
		whole := checkTables(t, a.In(t))
		pieces, err := os.ReadDir(filepath.Join(whole, "outputs"))
		require.NoError(t, err)
		require.Greater(t, len(pieces), 1)

		part, _ := export(t, a, "parquet", "--from", middle, "--to", fmt.Sprint(status.Height-2))
		var checks []string
		for _, name := range tables {
			height := map[bool]string{false: "height", true: "first_height"}[name == "addresses" || name == "entities"]
			checks = append(checks, differing(fmt.Sprintf("FROM %s WHERE %s BETWEEN %s AND %d", name, height, middle, status.Height-2), fmt.Sprintf("FROM '%s/%s/*.parquet'", part, name)))
		}
		none(t, whole, checks...)
	})
	t.Run("each table alone", func(t *testing.T) {
		from := fmt.Sprint(status.Height - 5)
		all, _ := export(t, a, "csv", "--from", from)
		for _, name := range tables {
			one, _ := export(t, a, "csv", "--from", from, "--tables", strings.ToUpper(name))
			require.Len(t, files(t, one), 2)
			require.Equal(t, files(t, all)[name+".csv"], files(t, one)[name+".csv"])
		}
	})
	t.Run("bitcoingraph", func(t *testing.T) {
		rows := checkNeo4j(t, a.In(t))
		require.Equal(t, []int64{status.Blocks, status.Transactions, status.Inputs, status.Outputs, status.Addresses, status.Entities},
			[]int64{rows["blocks"], rows["transactions"], rows["rel_input"], rows["outputs"], rows["addresses"], rows["entities"]})
		checkNeo4j(t, a.In(t), "--from", "104")
	})
	t.Run("tagpack", func(t *testing.T) { checkTagPack(t, a.In(t)) })
}
