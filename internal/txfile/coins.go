package txfile

import (
	"bytes"
	"fmt"

	"github.com/assay-btc/assay/internal/block"
)

// vin reads inputs, of which a coinbase has none.
func (p *parser) vin() []Input {
	first, count, coinbase := len(p.inputs), 0, false
	for i := range p.elements(`"vin"`) {
		if count++; p.fault != nil {
			p.value()
			continue
		}
		in, mints := p.input()
		if p.inputs, coinbase = append(p.inputs, in), coinbase || mints; p.fault != nil {
			p.fault = fmt.Errorf("input %d: %w", i, p.fault)
		}
	}
	switch {
	case count == 0:
		p.complain("the transaction has no inputs")
	case coinbase && count > 1:
		p.complain("a coinbase has only one input")
	case coinbase:
		return nil
	}
	return p.inputs[first:]
}

var noTxid = bytes.Repeat([]byte{'0'}, 64)

func (p *parser) input() (in Input, coinbase bool) {
	var scriptSig block.Span
	named := false
	p.witness = p.witness[:0]
	for name := range p.members("it") {
		switch string(name) {
		case "txid":
			txid := p.value()
			named, coinbase = named || len(txid) > 0, coinbase || bytes.Equal(txid, noTxid)
		case "coinbase", "is_coinbase":
			value := p.value()
			coinbase = coinbase || value != nil && string(value) != "false"
		case "prevout":
			if in.Known = p.peek() != 'n'; in.Known {
				in.Coin = p.coin()
			} else {
				p.value()
			}
		case "scriptsig":
			scriptSig, _ = p.script()
		case "witness", "txinwitness":
			for range p.elements("the witness") {
				p.witness = append(p.witness, p.digits())
			}
		default:
			p.value()
		}
	}
	if !named && !coinbase && !in.Known {
		p.complain(`it has no "txid"`)
	}
	in.Sighash = block.InputSighash(p.bytes, scriptSig, p.witness)
	return in, coinbase
}

func (p *parser) vout() []Coin {
	first, total := len(p.outputs), int64(0)
	for i := range p.elements(`"vout"`) {
		if p.fault != nil {
			p.value()
			continue
		}
		out := p.coin()
		if p.outputs, total = append(p.outputs, out), total+out.Value; p.fault != nil {
			p.fault = fmt.Errorf("output %d: %w", i, p.fault)
		} else if total > maxMoney {
			p.complain("the outputs add up to more than 21 million BTC")
		}
	}
	return p.outputs[first:]
}

// coin reads an output. Its script tells the unit: Core writes an object and
// bitcoins, and Esplora a string and satoshis.
func (p *parser) coin() (coin Coin) {
	var room [maxAmount + 1]byte
	var amount []byte
	var hasScript, core bool
	for name := range p.members("it") {
		switch string(name) {
		case "value":
			amount = room[:copy(room[:], p.value())]
		case "scriptpubkey":
			var span block.Span
			core = p.peek() == '{'
			span, hasScript = p.script()
			coin.Script = p.bytes[span.Start:span.End]
		default:
			p.value()
		}
	}
	ok := false
	switch {
	case !hasScript:
		p.complain(`it has no "scriptpubkey" in hex`)
	case len(amount) == 0:
		p.complain(`it has no "value"`)
	case core:
		if coin.Value, ok = scaled(amount, 8, maxMoney); !ok {
			p.complain("the value %q is not from 0 to 21 million BTC, with at most 8 decimals", string(amount))
		}
	default:
		// 1.00000000 is how Core writes a bitcoin, and must not pass for a satoshi.
		if coin.Value, ok = scaled(amount, 0, maxMoney); !ok || bytes.Contains(amount, []byte(".00")) {
			p.complain("the value %q is not in whole satoshis, as it must be beside a script in Esplora's form", string(amount))
		}
	}
	return coin
}

// script reads hex, or an object with "hex".
func (p *parser) script() (span block.Span, found bool) {
	if kind := p.peek(); kind != '{' {
		return p.digits(), kind == '"'
	}
	for name := range p.members("") {
		if string(name) == "hex" {
			found = p.peek() == '"'
			span = p.digits()
		} else {
			p.value()
		}
	}
	return span, found
}

func (p *parser) digits() block.Span {
	span, err := p.unhex(p.value())
	if err != nil {
		p.complain("a script or witness is not hex")
	}
	return span
}
