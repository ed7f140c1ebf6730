// Package explain tests the explanations of scores.
package explain
