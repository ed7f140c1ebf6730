package actors

import (
	"math"

	"github.com/assay-btc/assay/internal/simulate/draw"
	"github.com/assay-btc/assay/internal/simulate/forge"
)

// coin is an unspent output.
type coin struct {
	forge.Coin
	owner uint32
	trail trail
}

// owner is a wallet, or the part of a service that works like one.
type owner struct {
	coins   []coin        // a wallet's money, or what a service has yet to sweep
	main    forge.Address // the address that it reuses; 0 until first paid
	account forge.Address // its deposit address at its exchange
	id      uint32
	habits
}

// habits are what an owner's software gives away.
type habits struct {
	sequence uint32
	exchange uint16 // index of the one where it has an account
	kind     forge.Kind
	reuse    reuse
	version  uint8
	feeRate  uint8 // sat/vB
	locks    bool  // sets a lock time
	saver    bool  // seldom spends
}

type reuse uint8

const (
	never reuse = iota
	sometimes
	always
)

var everydayKinds = []forge.Kind{
	forge.P2WPKH, forge.P2WPKH, forge.P2WPKH, forge.P2WPKH, forge.P2WPKH, forge.P2WPKH, forge.P2WPKH,
	forge.P2WPKH, forge.P2WPKH, forge.P2WPKH, forge.P2WPKH, forge.P2WPKH, forge.P2TR, forge.P2TR,
	forge.P2TR, forge.P2TR, forge.P2TR, forge.P2SHWitness, forge.P2SHWitness, forge.P2SHWitness,
	forge.P2PKH, forge.P2PKH, forge.P2PKH, forge.P2WSH,
}

func drawHabits(r *draw.Source, exchanges int) habits {
	h := habits{
		sequence: draw.From[uint32](r, math.MaxUint32, math.MaxUint32, math.MaxUint32-1, math.MaxUint32-2, math.MaxUint32-2, 0),
		exchange: uint16(r.Skewed(exchanges)),
		kind:     draw.From(r, everydayKinds...),
		reuse:    draw.From(r, never, sometimes, sometimes, sometimes, always, always),
		version:  draw.From[uint8](r, 1, 2, 2),
		feeRate:  uint8(1 + r.Skewed(8)),
		saver:    r.OneIn(6),
	}
	h.locks = h.sequence != math.MaxUint32 && r.OneIn(2)
	if r.OneIn(100) {
		h.kind = forge.P2SHMultisig
	}
	return h
}

// take removes the coin at index i.
func take(coins *[]coin, i int) coin {
	s := *coins
	c := s[i]
	s[i] = s[len(s)-1]
	*coins = s[:len(s)-1]
	return c
}

// payee says where an output goes.
type payee struct {
	owner uint32
	kind  forge.Kind
	fate  fate
	// reused holds the address to pay, and is filled on first use. If nil, the address is new.
	reused *forge.Address
}

// fate says who has a new coin to hand.
type fate uint8

const (
	toCoins   fate = iota // its owner, for everyday use
	toReserve             // the service that owns it, for payouts
	held                  // only the plot that made it; if that drops it, it stays unspent
)

func (o *owner) fresh() payee { return payee{owner: o.id, kind: o.kind} }

func (o *owner) usual() payee { return payee{owner: o.id, kind: o.kind, reused: &o.main} }

func (p payee) as(k forge.Kind) payee {
	p.kind = k
	return p
}

func (p payee) hold() payee {
	p.fate = held
	return p
}

// receiving is the address that an owner gives out.
func (w *World) receiving(o *owner) payee {
	if o.reuse == always || o.reuse == sometimes && !w.needsAddresses() {
		return o.usual()
	}
	return o.fresh()
}
