package actors

import "github.com/assay-btc/assay/internal/simulate/truth"

// service is a named owner. Customers pay into its coins; it sweeps those into
// its reserve, and pays out of that.
type service struct {
	*owner
	name, category string
	reserve        []coin
	swept          int // coins at the front that are spent; removing each at once would cost a copy
	patience       int // blocks for which it leaves a deposit alone
	batch          int // the most payees in one payout
}

const (
	reserveCoins = 3
	largestSweep = 120
	// float is the number of everyday payments above which a service that is no exchange sells its takings.
	float = 200
)

func (s *service) treasury() payee {
	p := s.usual()
	p.fate = toReserve
	return p
}

// change is where a payout's remainder goes.
func (s *service) change() payee {
	p := s.treasury()
	if s.reuse == never {
		p.reused = nil
	}
	return p
}

// largest returns the index and value of the reserve's largest coin; the value is 0 if there is none.
func (s *service) largest() (index int, value int64) {
	for i := range s.reserve {
		if s.reserve[i].Value > value {
			index, value = i, s.reserve[i].Value
		}
	}
	return index, value
}

// beginPayout starts a transaction from the reserve's largest coin, if that is worth need.
func (w *World) beginPayout(s *service, need int64) bool {
	i, value := s.largest()
	if value < need {
		return false
	}
	w.begin(s.owner, take(&s.reserve, i))
	return true
}

// payWallets adds up to n everyday payments, as far as half of the draft's balance goes.
func (w *World) payWallets(n int) {
	for keep := w.draft.balance / 2; n > 0; n-- {
		value := w.amount()
		if w.draft.balance-value < keep {
			return
		}
		w.pay(w.receiving(w.anyWallet()), value)
	}
}

// payout pays up to n wallets from a service's reserve.
func (w *World) payout(s *service, n int) bool {
	if !w.beginPayout(s, 10*w.unit) {
		return false
	}
	if n > 1 && len(s.reserve) >= reserveCoins {
		w.spend(take(&s.reserve, 0))
	}
	w.payWallets(n)
	w.payChange(s.change())
	w.send()
	return true
}

// sweep gathers the deposits that have waited long enough.
func (w *World) sweep(s *service) bool {
	waiting, n := s.coins[s.swept:], 0
	for n < min(len(waiting), largestSweep) && w.height-int(waiting[n].Height) >= s.patience {
		n++
	}
	if n < sweeperInputs {
		return false
	}
	w.begin(s.owner, waiting[:n]...)
	if s.swept += n; 2*s.swept > len(s.coins) {
		s.coins, s.swept = append(s.coins[:0], waiting[n:]...), 0
	}
	if _, value := s.largest(); value > float*w.unit && s.category != truth.Exchange {
		w.payRest(w.account(s.owner))
	} else {
		for len(s.reserve) >= reserveCoins {
			w.spend(take(&s.reserve, 0))
		}
		w.payRest(s.treasury())
	}
	w.send()
	return true
}
