// Package trace tests trace, path and screen through the real binary.
package trace
