package measure

// frontierPiece is how many nodes' neighbours a thread gathers at a time.
const frontierPiece = 256

// flood takes a frontier of nodes forward until it is empty.
type flood struct {
	threads [maxThreads]struct {
		far, next []int32
		_         [64]byte // keeps threads off one cache line
	}
}

// run hands visit pieces of each frontier, with the nodes that links lists for
// them, one list after another. Gathering those first lets cache misses overlap.
// Visit may overwrite far, and appends the nodes of the next frontier to next.
// Rounds count from 0. Run overwrites the frontier.
func (f *flood) run(frontier []int32, links func(int32) []int32, visit func(round int32, nodes, far, next []int32) []int32) {
	var round int32
	step := func(thread, from, to int) {
		t := &f.threads[thread]
		var lists [frontierPiece / 8][]int32
		far := t.far[:0]
		for at := from; at < to; at += len(lists) {
			nodes := frontier[at:min(at+len(lists), to)]
			for i, v := range nodes {
				lists[i] = links(v)
			}
			for _, list := range lists[:len(nodes)] {
				far = append(far, list...)
			}
		}
		t.far, t.next = far, visit(round, frontier[from:to], far, t.next)
	}
	for ; len(frontier) > 0; round++ {
		used := min(pieces(len(frontier), frontierPiece), maxThreads)
		if used == 1 { // a long chain has millions of such rounds
			step(0, 0, len(frontier))
		} else {
			spread(len(frontier), frontierPiece, step)
		}
		frontier = frontier[:0]
		for i := range used {
			t := &f.threads[i]
			frontier, t.next = append(frontier, t.next...), t.next[:0]
		}
	}
}
