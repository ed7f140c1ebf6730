// Package entities tests `assay entity` end to end: on real blocks, on simulated
// chains whose owners are known, and on crafted ones.
package entities
