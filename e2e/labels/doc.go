// Package labels tests importing, keeping and showing labels, through the binary.
package labels
