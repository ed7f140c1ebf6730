package undo

import (
	"encoding/binary"
	"errors"
	"math"
)

var (
	errMalformed  = errors.New("its payload is malformed")
	errOtherShape = errors.New("its counts of transactions and inputs are another block's")
)

// Prevout is an output that a block spends.
type Prevout struct {
	// Height is that of the block that made the output. Core before 0.15 wrote
	// 0 for all but a transaction's last unspent output.
	Height int64
	Value  int64
	Script []byte
}

// Decoder decodes payloads into buffers that it reuses.
type Decoder struct {
	prevouts []Prevout
	scripts  []byte
}

// Decode returns a payload's prevouts, valid until the next call, with the
// scripts of those made below a height. Unless shape is nil, it holds the number
// of inputs that each transaction must have.
func (d *Decoder) Decode(payload []byte, shape []uint32, below int64) ([]Prevout, error) {
	if d.prevouts == nil { // so that no result and no rebuilt script is nil
		d.prevouts, d.scripts = []Prevout{}, []byte{}
	}
	d.prevouts, d.scripts = d.prevouts[:0], d.scripts[:0]
	c := cursor{data: payload}
	txs := c.compactSize()
	if shape != nil && txs != uint64(len(shape)) {
		return nil, errOtherShape
	}
	for tx := uint64(0); tx < txs && !c.failed; tx++ {
		inputs := c.compactSize()
		if shape != nil && inputs != uint64(shape[tx]) {
			return nil, errOtherShape
		}
		for ; inputs > 0; inputs-- {
			if err := d.prevout(&c, below); err != nil {
				return nil, err
			}
		}
	}
	if c.failed || len(c.data) > 0 {
		return nil, errMalformed
	}
	return d.prevouts, nil
}

func (d *Decoder) prevout(c *cursor, below int64) (err error) {
	height := c.varint() / 2
	if height > 0 {
		c.varint()
	}
	value, ok := expandAmount(c.varint())
	code := c.varint()
	data := c.take(storedSize(code))
	if c.failed || !ok || height > math.MaxInt32 {
		return errMalformed
	}
	prevout := Prevout{Height: int64(height), Value: value}
	if prevout.Height < below {
		start := len(d.scripts)
		if d.scripts, err = appendScript(d.scripts, code, data); err != nil {
			d.scripts = []byte{}
			return err
		}
		prevout.Script = d.scripts[start:len(d.scripts):len(d.scripts)]
	}
	d.prevouts = append(d.prevouts, prevout)
	return nil
}

// cursor reads a payload. Past its end it reads zeros, and remembers that it failed.
type cursor struct {
	data   []byte
	failed bool
}

func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.data)) {
		c.data, c.failed = nil, true
		return nil
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

func (c *cursor) compactSize() uint64 {
	var wide [8]byte
	copy(wide[:], c.take(1))
	if first := wide[0]; first >= 0xfd {
		copy(wide[:], c.take(2<<(first-0xfd)))
	}
	return binary.LittleEndian.Uint64(wide[:])
}

// varint reads big-endian base 128 in which each continuation adds one.
func (c *cursor) varint() uint64 {
	var n uint64
	for i, digit := range c.data {
		if n >= 1<<56 {
			break
		}
		n = n<<7 | uint64(digit&0x7f)
		if digit < 0x80 {
			c.data = c.data[i+1:]
			return n
		}
		n++
	}
	c.data, c.failed = nil, true
	return 0
}
