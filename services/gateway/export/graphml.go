package export

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/trace"
)

// Traced is a whole trace: the transactions that it crossed, and the coins that it followed.
type Traced struct {
	*trace.Result
	Txs   []schema.Pos
	Coins []trace.End
	links []links // by row of Coins
	back  bool
}

// links are the transactions that a coin left and entered, in the direction of the trace, or 0.
type links struct {
	left, entered schema.Pos
	leftWith      int64
	ends          bool
}

// Trace runs a trace, and keeps all that it passes.
func Trace(ctx context.Context, g *trace.Ground, starts []trace.Coin, o trace.Options) (t *Traced, err error) {
	t = &Traced{back: o.Backward}
	rows := map[trace.Coin]int{}
	row := func(coin trace.Coin) int {
		n, ok := rows[coin]
		if !ok {
			n = len(t.Coins)
			rows[coin], t.Coins, t.links = n, append(t.Coins, trace.End{Coin: coin}), append(t.links, links{})
		}
		return n
	}
	o.Watch = func(m trace.Move) {
		n := row(m.Coin)
		if m.Leaves {
			t.links[n].left, t.links[n].leftWith = m.Tx, m.Taint
			return
		}
		t.Txs, t.links[n].entered, t.Coins[n].Taint, t.Coins[n].Hops = append(t.Txs, m.Tx), m.Tx, m.Taint, m.Hops
	}
	if t.Result, err = g.Trace(ctx, starts, o); err != nil {
		return nil, err
	}
	for _, end := range t.Ends {
		n := row(end.Coin)
		t.Coins[n], t.links[n].ends = end, true
	}
	t.Txs = slices.Compact(t.Txs)
	return t, nil
}

// graphKeys are the attributes, by what has them and by type.
var graphKeys = [][3]string{
	{"graph", "string", "start policy direction digest"},
	{"graph", "long", "start_sat end_sat fees_sat open_sat"},
	{"graph", "boolean", "cut_short"},
	{"node", "string", "kind txid address reason stopped_at label category label_source"},
	{"node", "long", "height vout value_sat taint_sat hops"},
	{"node", "double", "taint_fiat"},
	{"edge", "long", "taint_sat"},
}

// document is part of the GraphML file.
type document struct{ bytes.Buffer }

// text writes an attribute, unless it is empty. What XML cannot hold becomes U+FFFD.
func (d *document) text(key, value string) {
	if value != "" {
		d.WriteString(`<data key="` + key + `">`)
		_ = xml.EscapeText(d, []byte(value)) // a buffer takes every write
		d.WriteString("</data>")
	}
}

func (d *document) number(key string, value *int64) {
	if value != nil {
		d.text(key, strconv.FormatInt(*value, 10))
	}
}

func (d *document) chunk(table string, rows int) *assayv1.ExportChunk {
	return &assayv1.ExportChunk{File: "trace.graphml", Data: d.Bytes(), Table: table, Rows: int64(rows)}
}

// GraphStart declares the attributes, and gives the trace's totals.
func GraphStart(start string, s *assayv1.TraceSummary) *assayv1.ExportChunk {
	var d document
	d.WriteString(xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">` + "\n")
	for _, keys := range graphKeys {
		prefix := map[string]string{"edge": "edge_"}[keys[0]]
		for name := range strings.FieldsSeq(keys[2]) {
			fmt.Fprintf(&d, "<key id=%q for=%q attr.name=%q attr.type=%q/>\n", prefix+name, keys[0], name, keys[1])
		}
	}
	d.WriteString(`<graph id="trace" edgedefault="directed">`)
	d.text("start", start)
	d.text("policy", s.GetPolicy())
	d.text("direction", s.GetDirection())
	d.text("digest", s.GetBasis().GetDigest())
	d.number("start_sat", &s.StartSat)
	d.number("end_sat", &s.EndSat)
	d.number("fees_sat", &s.FeesSat)
	d.number("open_sat", &s.OpenSat)
	d.text("cut_short", strconv.FormatBool(s.GetCutShort()))
	d.WriteByte('\n')
	return d.chunk("transactions", 0)
}

// GraphEnd closes the file.
func GraphEnd() *assayv1.ExportChunk {
	var d document
	d.WriteString("</graph>\n</graphml>\n")
	return d.chunk("outputs", 0)
}

// TxNodes writes some transactions. A node's id is its position, since a txid may repeat.
func TxNodes(txs []schema.Pos, txids []string) *assayv1.ExportChunk {
	var d document
	for i, tx := range txs {
		fmt.Fprintf(&d, `<node id="t%d">`, tx)
		d.text("kind", "transaction")
		d.text("txid", txids[i])
		d.number("height", new(tx.Height()))
		d.WriteString("</node>\n")
	}
	return d.chunk("transactions", len(txs))
}

// CoinNodes writes the Coins from first on, given their names, with edges that point as the money moved.
func (t *Traced) CoinNodes(first int, names []*assayv1.TraceEnd) *assayv1.ExportChunk {
	var d document
	for i, name := range names {
		coin, l := &t.Coins[first+i], &t.links[first+i]
		id := fmt.Sprintf("o%d", cmp.Or(coin.Output, coin.Input))
		d.WriteString(`<node id="` + id + `">`)
		d.text("kind", "output")
		d.text("txid", name.GetTxid())
		d.number("vout", new(int64(name.GetVout())))
		d.text("address", name.GetAddress())
		d.number("height", name.Height)
		d.number("value_sat", name.ValueSat)
		d.number("taint_sat", &coin.Taint)
		d.number("hops", new(int64(coin.Hops)))
		if name.TaintFiat != nil {
			d.text("taint_fiat", strconv.FormatFloat(name.GetTaintFiat(), 'f', -1, 64))
		}
		if l.ends {
			d.text("reason", name.GetReason())
			d.text("stopped_at", name.GetStoppedAt())
		}
		if all := name.GetLabels(); len(all) > 0 {
			d.text("label", all[0].GetLabel())
			d.text("category", all[0].GetCategory())
			d.text("label_source", all[0].GetSource())
		}
		d.WriteString("</node>\n")
		d.edge(id, l.left, l.leftWith, t.back)
		d.edge(id, l.entered, coin.Taint, !t.back)
	}
	return d.chunk("outputs", len(names))
}

func (d *document) edge(coin string, tx schema.Pos, taint int64, spends bool) {
	if tx == 0 {
		return
	}
	from, to := fmt.Sprintf("t%d", tx), coin
	if spends {
		from, to = to, from
	}
	d.WriteString(`<edge source="` + from + `" target="` + to + `">`)
	d.number("edge_taint_sat", &taint)
	d.WriteString("</edge>\n")
}
