package export

import (
	"encoding/binary"
	"encoding/hex"
	"strings"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/render"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/tabular"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// kinds are the tables that are made from blocks.
var kinds = map[string]struct {
	needs need
	table func(*piece) *tabular.Table
}{
	"blocks":       {0, (*piece).blocks},
	"transactions": {needTxs, (*piece).transactions},
	"inputs":       {needTxs | needSpent | needAddresses, (*piece).inputs},
	"outputs":      {needTxs | needAddresses, (*piece).outputs},
	"addresses":    {needOwners | needLabels, (*piece).addresses},
	"entities":     {needOwners | needLabels, (*piece).entities},
}

func newTable(name string, rows int, columns ...tabular.Column) *tabular.Table {
	return &tabular.Table{Name: name, Rows: rows, Columns: columns}
}

// typeNames leaves the unknown type null.
var typeNames = func() (names [script.NonStandard + 1][]byte) {
	for t := script.Unknown + 1; t <= script.NonStandard; t++ {
		names[t] = []byte(t.String())
	}
	return names
}()

func (p *piece) blocks() *tabular.Table {
	b, header := p.Blocks.Rows, p.Blocks.Blob
	hashAt := func(offset int) func(int) []byte {
		return func(i int) []byte { return []byte(chainhash.Hash(header(i)[offset:]).String()) }
	}
	numberAt := func(offset int) func(int) uint32 {
		return func(i int) uint32 { return binary.LittleEndian.Uint32(header(i)[offset:]) }
	}
	return newTable("blocks", len(b),
		tabular.Int("height", func(i int) int64 { return b[i].Pos.Height() }),
		tabular.Word("hash", func(i int) []byte { return []byte(b[i].Hash.String()) }),
		tabular.Int("time", func(i int) int64 { return b[i].Time }),
		tabular.Word("previous", hashAt(4)),
		tabular.Int("version", func(i int) int32 { return int32(numberAt(0)(i)) }),
		tabular.Word("merkle_root", hashAt(36)),
		tabular.Int("bits", numberAt(72)),
		tabular.Int("nonce", numberAt(76)),
		tabular.Int("size", func(i int) uint64 { return b[i].Size }),
		tabular.Int("weight", func(i int) uint64 { return b[i].Weight }),
		tabular.Int("transactions", func(i int) uint64 { return b[i].Txs }),
		tabular.Word("coinbase_script", func(i int) []byte { return hex.AppendEncode(nil, header(i)[schema.HeaderSize:]) }))
}

func (p *piece) transactions() *tabular.Table {
	txs, details := p.Txs.Rows, p.Details.Rows
	type sums struct {
		time, paid, fee int64
		known           bool
	}
	all := make([]sums, len(txs))
	for tx := range p.All() {
		s := &all[tx.Row]
		s.fee, s.known = tx.Fee()
		s.time = tx.Block.Time
		for i := range tx.Out {
			s.paid += tx.Out[i].Value
		}
	}
	return newTable("transactions", len(txs),
		tabular.Int("height", func(i int) int64 { return txs[i].Pos.Height() }),
		tabular.Int("tx_index", func(i int) int { return txs[i].Pos.Ordinal() }),
		tabular.Word("txid", p.txids.at),
		tabular.Int("time", func(i int) int64 { return all[i].time }),
		tabular.Bool("coinbase", func(i int) bool { return txs[i].Inputs == 0 }),
		tabular.Int("version", func(i int) uint32 { return uint32(details[i].Version) }),
		tabular.Int("lock_time", func(i int) uint64 { return details[i].LockTime }),
		tabular.Int("size", func(i int) uint64 { return details[i].Size }),
		tabular.Int("weight", func(i int) uint64 { return details[i].Weight }),
		tabular.Int("inputs", func(i int) uint64 { return txs[i].Inputs }),
		tabular.Int("outputs", func(i int) uint64 { return txs[i].Outputs }),
		tabular.Int("output_sat", func(i int) int64 { return all[i].paid }),
		tabular.MaybeInt("fee_sat", func(i int) (int64, bool) { return all[i].fee, all[i].known }))
}

func (p *piece) inputs() *tabular.Table {
	in := p.Inputs.Rows
	return newTable("inputs", len(in),
		tabular.Int("height", func(i int) int64 { return in[i].Pos.Height() }),
		tabular.SharedWord("txid", func(i int) []byte { return p.txid(in[i].Tx) }),
		tabular.Int("vin", func(i int) schema.Pos { return in[i].Pos - p.Txs.Rows[p.txRow(in[i].Tx)].FirstInput }),
		tabular.SharedWord("prev_txid", func(i int) []byte { return p.txids.at(int(p.spent.tx[i])) }),
		tabular.Int("prev_vout", func(i int) uint32 { return p.spent.vout[i] }),
		tabular.MaybeInt("prev_height", func(i int) (int64, bool) { return in[i].Prev.Height(), in[i].Prev != 0 }),
		tabular.MaybeInt("value_sat", func(i int) (int64, bool) { return in[i].Value, in[i].Known() }),
		tabular.SharedWord("type", func(i int) []byte { return typeNames[in[i].Type()] }),
		tabular.SharedWord("address", func(i int) []byte { return p.words.at(p.inputAddress[i]) }),
		tabular.Int("sequence", func(i int) uint32 { return p.Signings.Rows[i].Sequence.Number() }))
}

func (p *piece) outputs() *tabular.Table {
	out := p.Outputs.Rows
	return newTable("outputs", len(out),
		tabular.Int("height", func(i int) int64 { return out[i].Pos.Height() }),
		tabular.SharedWord("txid", func(i int) []byte { return p.txid(out[i].Tx) }),
		tabular.Int("vout", func(i int) int64 { return p.vout(&out[i]) }),
		tabular.Int("value_sat", func(i int) int64 { return out[i].Value }),
		tabular.SharedWord("type", func(i int) []byte { return typeNames[out[i].Type()] }),
		tabular.SharedWord("address", func(i int) []byte { return p.words.at(p.outputAddress[i]) }),
		tabular.MaybeInt("spent_height", func(i int) (int64, bool) { return out[i].SpentBy.Height(), out[i].SpentBy != 0 }))
}

func (p *piece) addresses() *tabular.Table {
	rows := where(len(p.owners), func(i int) bool { return !p.owners[i].address.empty() })
	return withLabels(newTable("addresses", len(rows),
		tabular.Word("address", func(i int) []byte { return p.words.at(p.owners[rows[i]].address) }),
		tabular.SharedWord("type", func(i int) []byte { return typeNames[p.Scripts.Blob(int(rows[i]))[0]] }),
		tabular.Int("first_height", func(i int) int64 { return p.owners[rows[i]].at.Height() }),
		tabular.SharedWord("entity", func(i int) []byte { return p.words.at(p.owners[rows[i]].name) }),
	), func(i int) []labels.Label { return p.placed.ByAddress[p.owners[rows[i]].at] })
}

func (p *piece) entities() *tabular.Table {
	rows := where(len(p.owners), func(i int) bool { return p.owners[i].size > 0 })
	return withLabels(newTable("entities", len(rows),
		tabular.Word("entity", func(i int) []byte { return p.words.at(p.owners[rows[i]].name) }),
		tabular.Int("addresses", func(i int) int64 { return p.owners[rows[i]].size }),
		tabular.Int("first_height", func(i int) int64 { return p.owners[rows[i]].at.Height() }),
	), func(i int) []labels.Label { return p.placed.ByEntity[p.owners[rows[i]].at] })
}

// withLabels adds columns for the first of each row's labels.
func withLabels(t *tabular.Table, of func(row int) []labels.Label) *tabular.Table {
	first, none := make([]*labels.Label, t.Rows), new(labels.Label)
	for row := range first {
		first[row] = none
		if all := of(row); len(all) > 0 {
			first[row] = &all[0]
		}
	}
	t.Columns = append(t.Columns,
		tabular.Text("label", func(i int) string { return first[i].Label }),
		tabular.Text("category", func(i int) string { return string(first[i].Category) }),
		tabular.Text("label_source", func(i int) string { return first[i].Source }))
	return t
}

// Findings has the columns of `findings --csv`.
func Findings(all []*assayv1.Finding) *tabular.Table {
	return newTable("findings", len(all),
		tabular.Word("id", func(i int) []byte { return []byte(all[i].GetId()) }),
		tabular.Word("kind", func(i int) []byte { return []byte(all[i].GetKind()) }),
		tabular.Word("rule", func(i int) []byte { return []byte(all[i].GetRule()) }),
		tabular.Int("confidence", func(i int) int32 { return all[i].GetConfidence() }),
		tabular.Int("height", func(i int) int64 { return all[i].GetHeight() }),
		tabular.Word("txids", func(i int) []byte { return []byte(strings.Join(all[i].GetTxids(), " ")) }),
		tabular.Text("evidence", func(i int) string { return string(render.JSON(nil, all[i].GetEvidence())) }))
}
