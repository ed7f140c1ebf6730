// Package measures tests `study measures` against graphs built from what the commands print.
package measures
