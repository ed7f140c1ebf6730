// Package weights holds a model's numbers by name, and reads and writes them as safetensors.
package weights

import (
	"fmt"
	"strings"
)

// Tensor has one of F32 and I32, in row-major order.
type Tensor struct {
	Shape []int
	F32   []float32
	I32   []int32
}

// Tensors are named as in PyTorch, with dots between the levels.
type Tensors map[string]Tensor

// Floats makes a tensor, by default of one dimension.
func Floats(values []float32, shape ...int) Tensor {
	return Tensor{Shape: shapeOf(len(values), shape), F32: values}
}

// Ints makes a tensor, by default of one dimension.
func Ints(values []int32, shape ...int) Tensor {
	return Tensor{Shape: shapeOf(len(values), shape), I32: append([]int32{}, values...)}
}

func shapeOf(n int, shape []int) []int {
	if shape == nil {
		return []int{n}
	}
	return shape
}

// Floats finds a tensor of n values, or of any number if n is -1.
func (t Tensors) Floats(name string, n int) ([]float32, error) {
	return t[name].F32, t.check(name, len(t[name].F32), n)
}

// Ints finds a tensor of n values, or of any number if n is -1.
func (t Tensors) Ints(name string, n int) ([]int32, error) {
	return t[name].I32, t.check(name, len(t[name].I32), n)
}

func (t Tensors) check(name string, has, want int) error {
	if _, ok := t[name]; !ok || want >= 0 && has != want {
		return fmt.Errorf("the model's tensor %s is missing, or has the wrong size", name)
	}
	return nil
}

// Add puts a part's tensors under a level of their own.
func (t Tensors) Add(level string, part Tensors) {
	for name, tensor := range part {
		t[level+"."+name] = tensor
	}
}

// Part undoes Add.
func (t Tensors) Part(level string) Tensors {
	part := Tensors{}
	for name, tensor := range t {
		if rest, ok := strings.CutPrefix(name, level+"."); ok {
			part[rest] = tensor
		}
	}
	return part
}
