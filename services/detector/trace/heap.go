package trace

// heap is a binary min-heap. container/heap would allocate for each coin.
type heap[T any] []ranked[T]

type ranked[T any] struct {
	rank  uint64
	value T
}

func (h *heap[T]) push(rank uint64, value T) {
	*h = append(*h, ranked[T]{})
	items, at := *h, len(*h)-1
	for ; at > 0 && items[(at-1)/2].rank > rank; at = (at - 1) / 2 {
		items[at] = items[(at-1)/2]
	}
	items[at] = ranked[T]{rank, value}
}

func (h *heap[T]) pop() T {
	items, n := *h, len(*h)-1
	top, at := items[0].value, 0
	for child := 1; child < n; at, child = child, 2*child+1 {
		if child+1 < n && items[child+1].rank < items[child].rank {
			child++
		}
		if items[n].rank <= items[child].rank {
			break
		}
		items[at] = items[child]
	}
	items[at], *h = items[n], items[:n]
	return top
}
