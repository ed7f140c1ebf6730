package kernel

import "math"

// How much of Adam's two moments each step keeps.
const (
	Beta1 = 0.9
	Beta2 = 0.999
)

// Adam updates weights and their moments. The rate and epsilon include the correction for the moments' bias.
func Adam(w, gradient, mean, square []float32, rate, decay, epsilon float32) {
	n := whole(len(w))
	if n > 0 {
		fast.adam(&w[0], first(gradient, n), first(mean, n), first(square, n), n, rate, decay, epsilon)
	}
	for i := n; i < len(w); i++ {
		g := gradient[i] + decay*w[i]
		mean[i] = Beta1*mean[i] + (1-Beta1)*g
		square[i] = Beta2*square[i] + (1-Beta2)*g*g
		w[i] -= rate * mean[i] / (float32(math.Sqrt(float64(square[i]))) + epsilon)
	}
}
