package actors

import "github.com/assay-btc/assay/internal/simulate/forge"

var rareKinds = []forge.Kind{
	forge.P2PK, forge.P2PKUncompressed, forge.Multisig, forge.NonStandard, forge.FutureWitness,
	forge.P2SHMultisig, forge.P2WSH,
}

// rareScripts has a tinkerer pay to every uncommon script, and then spend them.
func (w *World) rareScripts() bool {
	o := w.anyWallet()
	funds, ok := w.withdraw([]output{{o.fresh().hold(), 16 * w.unit}})
	if !ok {
		return false
	}
	w.begin(o, funds[0])
	w.draft.Version = 3
	for _, kind := range rareKinds {
		w.pay(o.fresh().as(kind).hold(), w.rand.Amount(w.unit/2, w.unit))
	}
	w.pay(payee{owner: nobody, kind: forge.Anchor, fate: held, reused: &w.anchor}, 240)
	w.payRest(o.fresh())
	coins := append([]coin(nil), w.send()...)

	w.soon(func() {
		w.begin(o, coins...)
		// The bare key is paid again through its hash: two scripts, one address.
		hashed := forge.NewAddress(coins[0].Address.Number(), forge.HashOfP2PK)
		w.payRest(payee{owner: o.id, kind: forge.HashOfP2PK, reused: &hashed})
		w.send()
	})
	return true
}
