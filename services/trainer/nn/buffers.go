package nn

import "slices"

// buffers lends memory to a pass. It keeps only what the last pass used, so
// batches of many sizes do not make it grow.
type buffers struct{ all []buffer }

type buffer struct {
	data       []float32
	lent, used bool
}

// take lends n values, with undefined contents.
func (b *buffers) take(n int) []float32 {
	best := -1
	for i, c := range b.all {
		if size := len(c.data); !c.lent && size >= n && size <= 3*n && (best < 0 || size < len(b.all[best].data)) {
			best = i
		}
	}
	if best < 0 {
		best, b.all = len(b.all), append(b.all, buffer{data: make([]float32, n)})
	}
	b.all[best].lent, b.all[best].used = true, true
	return b.all[best].data[:n:n]
}

func (b *buffers) zeros(n int) []float32 {
	data := b.take(n)
	clear(data)
	return data
}

// release takes loans back early, and ignores other memory.
func (b *buffers) release(loans ...[]float32) {
	for _, data := range loans {
		for i, c := range b.all {
			if len(data) > 0 && len(c.data) > 0 && &c.data[0] == &data[0] {
				b.all[i].lent = false
			}
		}
	}
}

// recycle takes every loan back.
func (b *buffers) recycle() {
	b.all = slices.DeleteFunc(b.all, func(c buffer) bool { return !c.used })
	for i := range b.all {
		b.all[i].lent, b.all[i].used = false, false
	}
}
