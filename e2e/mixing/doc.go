// Package mixing tests the models that learn mixing from trees of transactions.
package mixing
