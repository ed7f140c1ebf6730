package cluster

// forest is a union-find in one word a member. The root of a set is its lowest
// member, so a word below its own index is a parent, and any other is the
// root's index plus the size of its set.
type forest []uint32

// maxMembers keeps an index plus a size within a word.
const maxMembers = 1 << 31

func newForest(members uint32) forest {
	f := make(forest, members)
	for i := range f {
		f[i] = uint32(i) + 1
	}
	return f
}

func (f forest) find(i uint32) uint32 {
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

func (f forest) size(root uint32) uint32 { return f[root] - root }

func (f forest) resize(root, size uint32) { f[root] = root + size }

// join hangs the root loser under the lower root winner.
func (f forest) join(winner, loser uint32) {
	f[winner] += f.size(loser)
	f[loser] = winner
}

// warm brings some members, their parents and theirs into the cache. These
// loads overlap, whereas those of one find after another each wait for memory.
func (f forest) warm(members []uint32) (sum uint32) {
	var at [2 * batch]uint32
	n := copy(at[:], members)
	for range 3 {
		for i, member := range at[:n] {
			at[i] = min(f[member], member)
			sum += at[i]
		}
	}
	return sum
}
