// Package addresses tests the models of addresses, and the tables of features.
package addresses
