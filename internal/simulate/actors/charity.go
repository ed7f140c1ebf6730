package actors

// grant hands some of a charity's donations to a few people. The donations
// themselves are wallet payments to its one published address.
func (w *World) grant() bool {
	return w.payout(w.popular(w.charities), w.rand.Between(1, 4))
}
