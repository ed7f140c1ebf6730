package kernel

const tileRows = 6

type tile func(c, a, b *float32, k, n, cRow, aRow, aCol, bRow int, stream *float32, ahead, pace int)

// Product adds a·b to c, where a is m×k and b is k×n.
func Product(c, a, b []float32, m, k, n int) { product(c, a, b, m, k, n, k, 1) }

// TransposedProduct adds aᵀ·b to c, where a is k×m and b is k×n.
func TransposedProduct(c, a, b []float32, m, k, n int) { product(c, a, b, m, k, n, 1, m) }

func product(c, a, b []float32, m, k, n, aRow, aCol int) {
	if m == 0 || k == 0 || n == 0 {
		return
	}
	_, _, _ = c[m*n-1], a[m*k-1], b[k*n-1]
	if fast.lanes == 0 {
		portableProduct(c, a, b, m, k, n, aRow, aCol)
		return
	}
	// Callers walk down a tall matrix, so the tiles fetch its next block as they work.
	stream, ahead := &a[0], 4*m*k
	if aCol > 1 {
		stream, ahead = &b[0], 4*k*n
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
			tiles[rows](&c[i*n+j], &a[i*aRow], &b[j], k, cols, 4*n, 4*aRow, 4*aCol, 4*n, stream, ahead, pace)
			i, ahead = i+rows, ahead+k*pace
		}
		j += cols
	}
}

// portableProduct takes four rows of b at a time, to load and store c less often.
func portableProduct(c, a, b []float32, m, k, n, aRow, aCol int) {
	for i := range m {
		row, left, p := c[i*n:][:n], a[i*aRow:], 0
		for ; p+4 <= k; p += 4 {
			a0, a1, a2, a3 := left[p*aCol], left[(p+1)*aCol], left[(p+2)*aCol], left[(p+3)*aCol]
			b0, b1, b2, b3 := b[p*n:][:n], b[(p+1)*n:][:n], b[(p+2)*n:][:n], b[(p+3)*n:][:n]
			for j := range row {
				row[j] += a0*b0[j] + a1*b1[j] + a2*b2[j] + a3*b3[j]
			}
		}
		for ; p < k; p++ {
			for j, v := range b[p*n:][:n] {
				row[j] += left[p*aCol] * v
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
