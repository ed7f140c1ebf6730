package txfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/assay-btc/assay/internal/block"
)

var errTooMany = fmt.Errorf("the record is over the limit of %d transactions", MaxTxs)

// parser reads the JSON of Esplora and of Core, which differ only in some names
// and in the unit of amounts.
type parser struct {
	record
	tokens
	witness []block.Span
	hex     []byte // an object's "hex", which counts only if it has no "vin"
}

// parse reads one JSON value into the record, and returns its size.
func (p *parser) parse(r io.Reader) (int, error) {
	p.reset()
	p.decoder.Reset(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	p.broken = nil
	p.any()
	return int(p.decoder.InputOffset()), p.broken
}

// any reads a value that holds transactions.
func (p *parser) any() {
	switch kind := p.peek(); {
	case len(p.entries) >= MaxTxs:
		p.broken = cmp.Or(p.broken, errTooMany)
	case kind == '{':
		p.object()
	case kind == '[':
		for range p.elements("") {
			first := len(p.entries)
			// A list of txids is one mistake.
			if p.any(); first > 0 && len(p.entries) > first && errors.Is(p.entries[first].err, errTxidOnly) && errors.Is(p.entries[first-1].err, errTxidOnly) {
				p.entries = p.entries[:first]
			}
		}
	default:
		if digits := p.value(); digits != nil {
			p.addHex(digits, int(p.decoder.InputOffset()))
		}
	}
}

// object reads a transaction, a block or an RPC answer.
func (p *parser) object() {
	e, first := entry{offset: int(p.decoder.InputOffset()) + bytes.IndexByte(p.decoder.UnreadBuffer(), '{')}, len(p.entries)
	var hasID, hasInputs, container bool
	var time int64
	var refusal string
	p.fault, p.hex = nil, p.hex[:0]
	for name := range p.members("") {
		switch string(name) {
		case "txid":
			e.ID, hasID = p.txid(), true
		case "vin":
			e.Inputs, hasInputs = p.vin(), true
		case "vout":
			e.Outputs = p.vout()
		case "hex":
			if digits := p.value(); !hasInputs {
				p.hex = append(p.hex[:0], digits...)
			}
		case "blocktime":
			e.Time = p.time()
		case "status":
			e.Time = cmp.Or(p.status(), e.Time)
		case "time":
			time, _ = strconv.ParseInt(string(p.value()), 10, 64) // only a block's counts, and that is a number
		case "tx", "txs", "result":
			container = container || p.peek() != 'n'
			fault := p.fault
			p.any()
			p.fault, p.hex = fault, p.hex[:0]
		case "error":
			message := p.value()
			refusal = string(message[:min(len(message), 200)])
		default:
			p.value()
		}
	}
	switch {
	case refusal != "":
		e.err = fmt.Errorf("the answer is an error: %s", bytes.Join(bytes.Fields([]byte(refusal)), []byte{' '}))
	case !hasInputs && container:
		p.date(first, cmp.Or(e.Time, time))
		return
	case !hasInputs && len(p.hex) > 0: // a wallet's answer, whose "time" is not its block's
		p.addHex(p.hex, e.offset)
		p.date(first, e.Time)
		return
	case !hasInputs:
		e.err = errors.New(`it is no transaction, block or RPC answer: it has no "vin", "tx" or "result"`)
	case p.fault != nil:
		e.err = p.fault
	case !hasID:
		e.err = errors.New(`the transaction has no "txid"`)
	case len(e.Outputs) == 0:
		e.err = errors.New("the transaction has no outputs")
	}
	p.entries = append(p.entries, e)
}

// date gives a block's time, which may come after its transactions, to the entries from first on.
func (p *parser) date(first int, time int64) {
	for i := first; i < len(p.entries); i++ {
		p.entries[i].Time = cmp.Or(p.entries[i].Time, time)
	}
}

func (p *parser) txid() (id chainhash.Hash) {
	if digits := p.value(); len(digits) != chainhash.MaxHashStringSize || chainhash.Decode(&id, string(digits)) != nil {
		p.complain("a txid is 64 hexadecimal digits")
	}
	return id
}

func (p *parser) status() (time int64) {
	if p.peek() != '{' {
		p.value()
		return 0
	}
	for name := range p.members("status") {
		if string(name) == "block_time" {
			time = p.time()
		} else {
			p.value()
		}
	}
	return time
}

func (p *parser) time() int64 {
	text := p.value()
	if len(text) == 0 {
		return 0
	}
	time, ok := scaled(text, 0, 1<<32)
	if !ok {
		p.complain("the block time %.40q is not in Unix seconds", text)
	}
	return time
}
