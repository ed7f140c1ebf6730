package kernel

// MixColumns sets dst to a·p + b·q + r, where p, q and r have a value for each column.
func MixColumns(dst, a, b, p, q, r []float32) {
	n, cols := len(dst), len(p)
	if fits(n, cols) {
		fast.mixColumns(&dst[0], first(a, n), first(b, n), &p[0], first(q, cols), first(r, cols), n/cols, cols)
		return
	}
	for i := 0; i < n; i += cols {
		for j := range p {
			dst[i+j] = r[j] + a[i+j]*p[j] + b[i+j]*q[j]
		}
	}
}

// MixRows is MixColumns with a value for each row.
func MixRows(dst, a, b, p, q, r []float32) {
	n, rows := len(dst), len(p)
	cols := n / max(rows, 1)
	if fits(rows, cols) {
		fast.mixRows(&dst[0], first(a, n), first(b, n), &p[0], first(q, rows), first(r, rows), rows, cols)
		return
	}
	for i := range p {
		for j := i * cols; j < (i+1)*cols; j++ {
			dst[j] = r[i] + a[j]*p[i] + b[j]*q[i]
		}
	}
}

// SumColumns adds each column's sum of a to sum, and its sum of a·b to dot.
func SumColumns(sum, dot, a, b []float32) {
	n, cols := len(a), len(sum)
	if fits(n, cols) {
		fast.sumColumns(&sum[0], first(dot, cols), &a[0], first(b, n), n/cols, cols)
		return
	}
	for i := 0; i < n; i += cols {
		for j, v := range a[i:][:cols] {
			sum[j] += v
			dot[j] += v * b[i+j]
		}
	}
}

// SumRows sets sum to each row's sum of a, and dot to its sum of a·b.
func SumRows(sum, dot, a, b []float32) {
	rows := len(sum)
	cols := len(a) / max(rows, 1)
	if fits(rows, cols) {
		fast.sumRows(&sum[0], first(dot, rows), &a[0], first(b, len(a)), rows, cols)
		return
	}
	for i := range sum {
		var s, d float32
		for j := i * cols; j < (i+1)*cols; j++ {
			s, d = s+a[j], d+a[j]*b[j]
		}
		sum[i], dot[i] = s, d
	}
}
