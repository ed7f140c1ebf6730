// Package outliers tests the study of odd payments.
package outliers
