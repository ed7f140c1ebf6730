// Package sets holds sets of addresses in a few bytes each: a bitmap of
// positions, their dense numbers, and a union-find over those.
package sets

// Forest is a union-find in one word a member. The root of a set is its lowest
// member, so a word below its own index is a parent, and any other is the
// root's index plus the size of its set.
type Forest []uint32

// MaxMembers keeps an index plus a size within a word.
const MaxMembers = 1 << 31

// NewForest makes each member a set of size 1.
func NewForest(members uint32) Forest {
	f := make(Forest, members)
	for i := range f {
		f[i] = uint32(i) + 1
	}
	return f
}

// Find gives the root of a member's set, and shortens the way there.
func (f Forest) Find(i uint32) uint32 {
	for f[i] < i {
		parent := f[i]
		if f[parent] >= parent {
			return parent
		}
		f[i] = f[parent]
		i = f[parent]
	}
	return i
}

// Size is the size of a root's set.
func (f Forest) Size(root uint32) uint32 { return f[root] - root }

// Resize sets the size of a root's set.
func (f Forest) Resize(root, size uint32) { f[root] = root + size }

// Join hangs the root loser under the lower root winner.
func (f Forest) Join(winner, loser uint32) {
	f[winner] += f.Size(loser)
	f[loser] = winner
}

// MaxWarm is the most members that Warm takes.
const MaxWarm = 128

// Warm brings some members, their parents and theirs into the cache. These
// loads overlap, whereas those of one Find after another each wait for memory.
func (f Forest) Warm(members []uint32) (sum uint32) {
	var at [MaxWarm]uint32
	n := copy(at[:], members)
	for range 3 {
		for i, member := range at[:n] {
			at[i] = min(f[member], member)
			sum += at[i]
		}
	}
	return sum
}

// Flatten makes every member a child of its root, after which Find only reads.
func (f Forest) Flatten() {
	for i, parent := range f {
		if parent < uint32(i) && f[parent] < parent {
			f[i] = f[parent]
		}
	}
}
