package actors

// youngBlocks is the age below which a third of all spent coins should be.
const youngBlocks = 8

// What the chain lacks so far, against mainnet's 2.5 inputs, 2.8 outputs and
// 1.1 new addresses a transaction.

func (w *World) needsInputs() bool { return 10*w.totals.Inputs < 25*w.totals.Transactions }

func (w *World) needsOutputs() bool { return 10*w.totals.Outputs < 28*w.totals.Transactions }

func (w *World) needsAddresses() bool { return 10*w.totals.Addresses < 11*w.totals.Transactions }

func (w *World) needsYoungInputs() bool { return 3*w.youngInputs < w.totals.Inputs }

// needsLightness reports whether this block's transactions are too heavy for a dense chain.
func (w *World) needsLightness() bool {
	return w.config.Dense && int64(w.weight) > 1180*(w.totals.Transactions-int64(w.block.First))
}

// everyday sends exactly one transaction, or reports false if nobody has money.
func (w *World) everyday() bool {
	for range 32 {
		if w.tryEveryday() {
			return true
		}
	}
	return w.batchWithdrawal()
}

// tryEveryday picks something to do, which the one picked may be unable to.
func (w *World) tryEveryday() bool {
	switch n := w.rand.Below(1000); {
	case w.needsLightness():
		return w.walletPayment()
	case n < 18:
		return w.withdrawal()
	case n < 28, n < 100 && w.needsOutputs():
		return w.batchWithdrawal()
	case n < 100:
		return false
	case n < 140:
		return w.sweep(w.popular(w.exchanges))
	case n < 150:
		return w.sweep(w.popular(w.markets))
	case n < 158:
		return w.sweep(w.popular(w.gambling))
	case n < 162:
		return w.sweep(w.popular(w.charities))
	case n < 190:
		return w.payWinner()
	case n < 196:
		return w.payVendors()
	case n < 198:
		return w.grant()
	case n < 220:
		return w.trade()
	case n < 225:
		return w.payJoin()
	default:
		return w.walletPayment()
	}
}

// amount draws an everyday payment: most are small, and a third are round.
func (w *World) amount() int64 {
	least := w.unit << w.rand.Below(6) / 16
	return w.maybeRound(max(4*dust, w.rand.Amount(least, 2*least)))
}

// maybeRound keeps only the first two digits of one value in three.
func (w *World) maybeRound(value int64) int64 {
	if value < 1000 || !w.rand.OneIn(3) {
		return value
	}
	step := int64(100)
	for value >= 100*step {
		step *= 10
	}
	return value - value%step
}
