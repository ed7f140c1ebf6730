// Package coinjoin names the CoinJoin family that a transaction's shape fits.
// A match is a lead, not proof: anyone can build a transaction of any shape.
// docs/methods/coinjoins.md gives the rules, their settings and their limits.
package coinjoin

// Version is stored with results. It rises whenever the same transaction and
// settings can give another Match.
const Version = 1
