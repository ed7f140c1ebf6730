package outliers

import (
	"math/bits"
	"time"
)

// profile sums up an entity over the whole range. Its payments are those that it made or got.
type profile struct {
	total            float64
	largest, balance int64
	firstSeen        uint32
	payments         uint32
	// inMonth counts its payments in the last month that had any.
	month, inMonth, busiest uint32
	// contacts is its row of profiles.contacts.
	contacts uint32
}

// profiles is made in one pass, in the order of the blocks.
type profiles struct {
	of []profile
	// rank is each entity's PageRank, as a multiple of the mean.
	rank []float32
	// contacts counts payments with each used category. Row 0 is for entities that have none.
	contacts []uint32
	used     categories
	// month never goes back, though block times may.
	month uint32
}

func newProfiles(rank []float32, used categories) *profiles {
	p := &profiles{of: make([]profile, len(rank)), rank: rank, used: used}
	p.contacts = make([]uint32, p.width())
	return p
}

func (p *profiles) width() int { return bits.OnesCount32(uint32(p.used)) }

func (p *profiles) contactsOf(e *profile) []uint32 {
	return p.contacts[int(e.contacts)*p.width():][:p.width()]
}

func (p *profiles) add(b *batch) {
	start := 0
	for _, block := range b.blocks {
		for _, party := range b.parties[start:block.parties] {
			e := &p.of[party.entity]
			if e.balance += party.held; e.firstSeen == 0 {
				e.firstSeen = uint32(block.time)
			}
		}
		start = block.parties
	}
	for i := range b.payments {
		pay := &b.payments[i]
		if i == 0 || pay.time != b.payments[i-1].time {
			year, month, _ := time.Unix(pay.time, 0).UTC().Date()
			p.month = max(p.month, uint32(12*year+int(month)))
		}
		p.count(&p.of[pay.from], pay.amount, pay.toCategories)
		p.count(&p.of[pay.to], pay.amount, pay.fromCategories)
	}
}

func (p *profiles) count(e *profile, amount int64, other categories) {
	if e.month != p.month {
		e.month, e.inMonth = p.month, 0
	}
	e.payments, e.inMonth, e.total = e.payments+1, e.inMonth+1, e.total+float64(amount)
	e.largest, e.busiest = max(e.largest, amount), max(e.busiest, e.inMonth)
	if other &= p.used; other != 0 && e.contacts == 0 {
		e.contacts = uint32(len(p.contacts) / p.width())
		p.contacts = append(p.contacts, make([]uint32, p.width())...)
	}
	for ; other != 0; other &= other - 1 {
		below := other&-other - 1
		p.contactsOf(e)[bits.OnesCount32(uint32(p.used&below))]++
	}
}
