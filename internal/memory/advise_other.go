//go:build !linux

package memory

func adviseHuge([]byte) {}

func adviseUnmap([]byte) {}
