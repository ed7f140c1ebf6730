// Package scan tests scans, and the commands that read their graphs, through
// the real binary on one data folder.
package scan
