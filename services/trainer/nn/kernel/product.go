package kernel

const tileRows = 6

type tile func(c, a, b *float32, k, n, cRow, aRow, aCol, bRow int, stream *float32, ahead, pace int)

// Product adds a·b to c, where a is m×k and b is k×n.
func Product(c, a, b []float32, m, k, n int) {
	product(Rows(c, n), Rows(a, k), Rows(b, n), m, k, n, false)
}

// TransposedProduct adds aᵀ·b to c, where a is k×m and b is k×n.
func TransposedProduct(c, a, b []float32, m, k, n int) {
	product(Rows(c, n), Rows(a, m).T(), Rows(b, n), m, k, n, false)
}

func product(c, a, b View, m, k, n int, panel bool) {
	if m == 0 || k == 0 || n == 0 {
		return
	}
	_, _, _ = c.Data[(m-1)*c.Row+n-1], a.Data[(m-1)*a.Row+(k-1)*a.Col], b.Data[(k-1)*b.Row+n-1]
	if fast.lanes == 0 {
		portableProduct(c, a, b, m, k, n)
		return
	}
	// Callers walk down a tall matrix, or from panel to panel, so the tiles fetch its next block as they work.
	stream, ahead := &a.Data[0], 4*m*k
	if a.Col > 1 || panel {
		stream, ahead = &b.Data[0], 4*k*n
	}
	const cacheLine = 64
	steps := k * ((m + tileRows - 1) / tileRows) * ((n + 2*fast.lanes - 1) / (2 * fast.lanes))
	pace := min(cacheLine, ahead/steps+1)
	for j := 0; j < n; {
		tiles, cols := &fast.wide, 2*fast.lanes
		if n-j < cols {
			tiles, cols = &fast.narrow, min(n-j, fast.lanes)
		}
		for i := 0; i < m; {
			rows := max(1, min(tileRows, m-i)&^1)
			tiles[rows](&c.Data[i*c.Row+j], &a.Data[i*a.Row], &b.Data[j], k, cols, 4*c.Row, 4*a.Row, 4*a.Col, 4*b.Row, stream, ahead, pace)
			i, ahead = i+rows, ahead+k*pace
		}
		j += cols
	}
}

// portableProduct takes four rows of b at a time, to load and store c less often.
func portableProduct(c, a, b View, m, k, n int) {
	for i := range m {
		row, left, p := c.At(i, n), a.Data[i*a.Row:], 0
		for ; p+4 <= k; p += 4 {
			a0, a1, a2, a3 := left[p*a.Col], left[(p+1)*a.Col], left[(p+2)*a.Col], left[(p+3)*a.Col]
			b0, b1, b2, b3 := b.At(p, n), b.At(p+1, n), b.At(p+2, n), b.At(p+3, n)
			for j := range row {
				row[j] += a0*b0[j] + a1*b1[j] + a2*b2[j] + a3*b3[j]
			}
		}
		for ; p < k; p++ {
			for j, v := range b.At(p, n) {
				row[j] += left[p*a.Col] * v
			}
		}
	}
}

// Transpose writes the transpose of src, which is rows×cols.
func Transpose(dst, src []float32, rows, cols int) {
	for i := range rows {
		for j, v := range src[i*cols:][:cols] {
			dst[j*rows+i] = v
		}
	}
}
