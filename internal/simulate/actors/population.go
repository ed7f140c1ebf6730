package actors

import (
	"fmt"

	"github.com/assay-btc/assay/internal/simulate/truth"
)

const (
	nobody = 0

	firstWallets = 100
	txsPerWallet = 24
	// allServices is the number of transactions from which every service exists.
	allServices = 200_000
)

// population is everyone. An owner's ID indexes owners and, for the named ones, services.
type population struct {
	owners   []owner
	services []service
	named    map[string][]*service // by category, the most popular first

	exchanges, gambling, markets, charities []*service // from named, for the hot paths

	paid     []uint32 // a ring of the wallets paid last
	paidNext int
}

func (w *World) populate() {
	scaled := func(most int) int { return max(3, most*int(min(w.config.Transactions, allServices))/allServices) }
	exchanges := scaled(50)
	w.services = []service{{name: "nobody", category: truth.Nobody}}
	for _, group := range []struct {
		category, noun string
		count          int
	}{
		{truth.Exchange, "exchange", exchanges},
		{truth.Pool, "pool", scaled(25)},
		{truth.Gambling, "gambling site", scaled(45)},
		{truth.Market, "market", scaled(45)},
		{truth.Charity, "charity", scaled(35)},
		{truth.Mixer, "mixer", max(len(mixerKinds), scaled(12))},
		{truth.Thief, "thief", w.share(3, 200_000)},
	} {
		for i := range group.count {
			w.services = append(w.services, service{
				name: fmt.Sprintf("Simulated %s %d", group.noun, i+1), category: group.category,
				patience: w.rand.Between(4, 72), batch: w.rand.Between(8, 60),
			})
		}
	}

	w.owners = make([]owner, len(w.services)+w.share(firstWallets, txsPerWallet))
	for id := range w.owners {
		w.owners[id] = owner{id: uint32(id), habits: drawHabits(&w.rand, exchanges)}
	}
	w.named = map[string][]*service{}
	for id := range w.services {
		s := &w.services[id]
		s.owner = &w.owners[id]
		w.named[s.category] = append(w.named[s.category], s)
	}
	w.exchanges, w.gambling = w.named[truth.Exchange], w.named[truth.Gambling]
	w.markets, w.charities = w.named[truth.Market], w.named[truth.Charity]

	w.paid = make([]uint32, 8+2*int(w.config.Transactions)/w.config.Blocks)
	for i := range w.paid {
		w.paid[i] = w.anyWallet().id
	}
}

// wallets returns those in use: people keep arriving as the chain grows.
func (w *World) wallets() []owner {
	n := firstWallets + int(min(w.totals.Transactions, w.config.Transactions))/txsPerWallet
	return w.owners[len(w.services):][:n]
}

func (w *World) anyWallet() *owner {
	wallets := w.wallets()
	return &wallets[w.rand.Below(len(wallets))]
}

// strangers returns n different wallets, at most firstWallets.
func (w *World) strangers(n int) []*owner {
	wallets, picked := w.wallets(), make([]*owner, n)
	for i := range picked {
		picked[i] = &wallets[i*(len(wallets)/n)+w.rand.Below(len(wallets)/n)]
	}
	return picked
}

func (w *World) popular(services []*service) *service { return services[w.rand.Skewed(len(services))] }
