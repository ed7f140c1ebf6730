package sha256d

import "golang.org/x/sys/cpu"

var vectors = cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW

// sum16 hashes a group, none of whose messages has more than most blocks. Each lane reads that many.
//
//go:noescape
func sum16(group *group, data *byte, most uint64)
