// Package draw is the simulator's source of chance. It uses integers only, so
// a seed gives the same numbers on every processor and in every Go release.
package draw

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Source is a SplitMix64 generator. It is not safe for concurrent use.
type Source struct{ state uint64 }

// New returns the source for one of a seed's streams. Two streams of a seed
// never begin with the same number.
func New(seed, stream uint64) Source {
	s := Source{seed}
	return Source{s.Uint64() + stream}
}

// Uint64 returns the next 64 bits.
func (s *Source) Uint64() uint64 {
	s.state += 0x9e3779b97f4a7c15
	z := s.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Below returns a number from 0 to n-1.
func (s *Source) Below(n int) int {
	hi, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(hi)
}

// Between returns a number from lo to hi, both included.
func (s *Source) Between(lo, hi int) int { return lo + s.Below(hi-lo+1) }

// Amount is Between for satoshis.
func (s *Source) Amount(lo, hi int64) int64 {
	n, _ := bits.Mul64(s.Uint64(), uint64(hi-lo+1))
	return lo + int64(n)
}

// OneIn is true once in n calls, on average.
func (s *Source) OneIn(n int) bool { return s.Below(n) == 0 }

// Skewed returns a number from 0 to n-1, the small ones far more often.
func (s *Source) Skewed(n int) int { return s.Below(s.Below(n) + 1) }

// Append adds n random bytes to b.
func (s *Source) Append(b []byte, n int) []byte {
	start := len(b)
	b = slices.Grow(b, n+8)[:start+n+8]
	for i := start; i < start+n; i += 8 {
		binary.LittleEndian.PutUint64(b[i:], s.Uint64())
	}
	return b[:start+n]
}

// From returns one of the choices.
func From[T any](s *Source, choices ...T) T { return choices[s.Below(len(choices))] }
