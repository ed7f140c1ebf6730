// Package trees learns boosted trees, random forests and single trees.
//
// All three cut the columns into bins (bins.go) and grow trees best split first
// (grow.go). They differ in what a histogram sums: gradients (gradient.go) or
// classes (gini.go).
package trees

import "sync"

// Model gives a row a score for each class: Base, plus the terms of the leaf
// that the row reaches in each tree. A boosted model's probabilities are the
// softmax of the scores, and with two classes only class 1 has terms, so its
// score is the log of the odds. The other kinds' scores are the probabilities.
//
// The exported fields are for reading only.
type Model struct {
	Kind    string
	Columns int
	Base    []float32
	Trees   []Tree

	compile sync.Once
	walker  *walker
}

// Tree has its root first, and each node before its children.
type Tree struct {
	Nodes []Node
	Terms []Term
}

// Node is a split or a leaf.
type Node struct {
	// Left is 0 in a leaf. The right child is Left+1.
	Left        int32
	Column      int32
	Threshold   float32
	MissingLeft bool
	// Cover counts the training rows that came here, a forest's as often as
	// they were drawn. It is above 0.
	Cover float32
	// Gain is how far the split lowered the loss.
	Gain float32
	// A leaf's terms are Terms[From:To].
	From, To int32
}

// Term is what a leaf adds to a class's score.
type Term struct {
	Class int32
	Value float32
}

// Leaf says whether the node is one.
func (n *Node) Leaf() bool { return n.Left == 0 }

// Child is where a split sends a row.
func (n *Node) Child(row []float32) int32 {
	if v := row[n.Column]; v <= n.Threshold || v != v && n.MissingLeft {
		return n.Left
	}
	return n.Left + 1
}

// Importance is each column's share of all the splits' gain, or zeros if there is none.
func (m *Model) Importance() []float64 {
	shares, total := make([]float64, m.Columns), 0.0
	for _, t := range m.Trees {
		for _, n := range t.Nodes {
			shares[n.Column] += float64(n.Gain)
			total += float64(n.Gain)
		}
	}
	for i := 0; total > 0 && i < len(shares); i++ {
		shares[i] /= total
	}
	return shares
}
