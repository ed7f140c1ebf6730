// Package features tests what models read from graphs that the binary scanned.
package features
