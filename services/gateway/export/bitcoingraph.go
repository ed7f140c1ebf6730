package export

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// The files of bitcoingraph.
const (
	blockNodes = iota
	txNodes
	outputNodes
	addressNodes
	blockToTx
	txToOutput
	outputToTx
	outputToAddress
	entityNodes // this file and the next hold their own headers
	addressToEntity
	neoFiles
)

var neoLayout = [neoFiles]struct{ name, header string }{
	{"blocks", "hash:ID(Block),height:int,timestamp:int"},
	{"transactions", "txid:ID(Transaction),coinbase:boolean"},
	{"outputs", "txid_n:ID(Output),n:int,value:double,type"},
	{"addresses", "address:ID(Address)"},
	{"rel_block_tx", "hash:START_ID(Block),txid:END_ID(Transaction)"},
	{"rel_tx_output", "txid:START_ID(Transaction),txid_n:END_ID(Output)"},
	{"rel_input", "txid:END_ID(Transaction),txid_n:START_ID(Output)"},
	{"rel_output_address", "txid_n:START_ID(Output),address:END_ID(Address)"},
	{"entities", "id:ID(Entity)"},
	{"rel_address_entity", "address:START_ID(Address),id:END_ID(Entity)"},
}

// coreTypes are Bitcoin Core's names, which queries on bitcoingraph expect.
var coreTypes = [...]string{
	script.P2PKH: "pubkeyhash", script.P2SH: "scripthash", script.P2WPKH: "witness_v0_keyhash", script.P2WSH: "witness_v0_scripthash",
	script.P2TR: "witness_v1_taproot", script.P2PK: "pubkey", script.Multisig: "multisig", script.NullData: "nulldata",
	script.Anchor: "anchor", script.WitnessUnknown: "witness_unknown", script.NonStandard: "nonstandard",
}

// BitcoingraphHeaders starts the files.
func BitcoingraphHeaders() (chunks []*assayv1.ExportChunk) {
	for file, f := range neoLayout {
		name := f.name + "_header.csv"
		if file >= entityNodes {
			name = f.name + ".csv"
		}
		chunks = append(chunks, &assayv1.ExportChunk{File: name, Data: []byte(f.header + "\n")})
	}
	return chunks
}

// lineBytes is about the length of a line with two ids.
const lineBytes = 136

// lines is one piece's rows of each file.
type lines struct {
	data [neoFiles][]byte
	rows [neoFiles]int64
}

func (l *lines) add(file int, cells ...[]byte) {
	data := l.data[file]
	if cap(data)-len(data) < 512 {
		data = slices.Grow(data, len(data)+512)
	}
	for _, cell := range cells {
		data = append(append(data, cell...), ',')
	}
	data[len(data)-1] = '\n'
	l.data[file] = data
	l.rows[file]++
}

func (l *lines) chunks(repeats bool) (chunks []*assayv1.ExportChunk) {
	for file, f := range neoLayout {
		if !repeats || l.rows[file] > 0 {
			chunks = append(chunks, &assayv1.ExportChunk{File: f.name + ".csv", Data: l.data[file], Table: f.name, Rows: l.rows[file], Repeats: repeats})
		}
	}
	return chunks
}

// neoPiece writes one piece. Every node is written by the piece in which it
// first appears. An output from before the export is written by the piece that
// spends it; an address or entity from before it, by each piece that needs it.
type neoPiece struct {
	*piece
	once, repeating lines
	id, cells       []byte
}

// Bitcoingraph encodes one piece's nodes and relationships.
func (s *Source) Bitcoingraph(ctx context.Context, blocks Span) ([]*assayv1.ExportChunk, error) {
	p, err := s.read(ctx, blocks, needTxs|needSpent|needAddresses|needOwners)
	if err != nil {
		return nil, err
	}
	var coinbases []schema.Detail
	for _, b := range p.Blocks.Rows {
		coinbases = append(coinbases, p.Details.Rows[p.txRow(b.Pos)])
	}
	repeated, err := s.Repeated(ctx, coinbases, s.Whole.To)
	if err != nil {
		return nil, err
	}
	n := &neoPiece{piece: p}
	txs, inputs, outputs := len(p.Txs.Rows), len(p.Inputs.Rows), len(p.Outputs.Rows)
	for file, rows := range map[int]int{blockToTx: txs, outputToTx: inputs, txToOutput: outputs, outputNodes: outputs, outputToAddress: outputs} {
		n.once.data[file] = make([]byte, 0, rows*lineBytes)
	}
	n.transactions(repeated)
	if err := n.addresses(ctx); err != nil {
		return nil, err
	}
	return append(n.once.chunks(false), n.repeating.chunks(true)...), nil
}

func (n *neoPiece) beforeExport(at schema.Pos) bool { return at == 0 || at.Height() < n.Whole.From }

func (n *neoPiece) transactions(repeated map[schema.Pos]bool) {
	var block []byte
	coinbase := map[bool][]byte{true: []byte("true"), false: []byte("false")}
	for tx := range n.All() {
		if tx.Pos.Ordinal() == 0 {
			block = []byte(tx.Block.Hash.String())
			n.once.add(blockNodes, block, fmt.Appendf(nil, "%d,%d", tx.Pos.Height(), tx.Block.Time))
		}
		txid := n.txids.at(tx.Row)
		if n.once.add(blockToTx, block, txid); repeated[tx.Pos] {
			continue // both blocks hold the one node
		}
		n.once.add(txNodes, txid, coinbase[len(tx.In) == 0])
		for i := range tx.In {
			row := tx.FirstRow + i
			n.identify(n.txids.at(int(n.spent.tx[row])), int64(n.spent.vout[row]))
			if n.once.add(outputToTx, txid, n.id); n.beforeExport(tx.In[i].Prev) {
				n.output(&tx.In[i].Coin, n.inputAddress[row])
			}
		}
		for i := range tx.Out {
			n.identify(txid, int64(i))
			n.once.add(txToOutput, txid, n.id)
			n.output(&tx.Out[i].Coin, n.outputAddress[n.layout.Row(tx.Out[i].Pos)])
		}
	}
}

func (n *neoPiece) identify(txid []byte, vout int64) {
	n.id = strconv.AppendInt(append(append(n.id[:0], txid...), '_'), vout, 10)
}

// output writes the node that was last identified.
func (n *neoPiece) output(coin *schema.Coin, address word) {
	if n.cells = n.cells[:0]; coin.Known() {
		// The leading 1 keeps the decimals' zeros, and makes way for the point.
		n.cells = strconv.AppendInt(strconv.AppendInt(n.cells, coin.Value/1e8, 10), 1e8+coin.Value%1e8, 10)
		n.cells[len(n.cells)-9] = '.'
	}
	n.cells = append(append(n.cells, ','), coreTypes[coin.Type()]...)
	if n.once.add(outputNodes, n.id, n.id[65:], n.cells); !address.empty() {
		n.once.add(outputToAddress, n.id, n.words.at(address))
	}
}

func (n *neoPiece) addresses(ctx context.Context) error {
	older := slices.DeleteFunc(n.older, func(o owner) bool { return !n.beforeExport(o.at) })
	if err := n.findEntities(ctx, older); err != nil {
		return err
	}
	named := map[schema.Pos]bool{}
	for _, group := range []struct {
		owners []owner
		to     *lines
	}{{n.owners, &n.once}, {older, &n.repeating}} {
		for _, o := range group.owners {
			address, entity := n.words.at(o.address), n.words.at(o.name)
			if o.size > 0 {
				n.once.add(entityNodes, entity)
			}
			if len(address) == 0 {
				continue
			}
			group.to.add(addressNodes, address)
			if group.to.add(addressToEntity, address, entity); n.beforeExport(o.entity) && !named[o.entity] {
				named[o.entity] = true
				n.repeating.add(entityNodes, entity)
			}
		}
	}
	return nil
}
