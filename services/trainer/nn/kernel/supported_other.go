//go:build !amd64

package kernel

func supported() []vectors { return nil }
