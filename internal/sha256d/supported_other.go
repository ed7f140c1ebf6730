//go:build !amd64

package sha256d

var vectors = false

func sum16(*group, *byte, uint64) { panic("sha256d: no vectors") }
