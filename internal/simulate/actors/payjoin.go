package actors

// payJoin is a payment to which the payee adds an input. On the chain it looks
// like any payment with two inputs.
func (w *World) payJoin() bool {
	sent, added, ok := w.twoSpenders(8 * dust)
	if !ok {
		return false
	}
	payer := &w.owners[sent.owner]
	w.begin(payer, sent, added)
	w.pay(w.owners[added.owner].fresh(), added.Value+w.rand.Amount(sent.Value/7, sent.Value/4*3))
	w.payChange(payer.fresh())
	w.send()
	w.record.payJoins = append(w.record.payJoins, w.lastTx())
	return true
}
