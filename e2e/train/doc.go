// Package train tests training, scoring and the stored models.
package train
