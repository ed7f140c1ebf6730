// Package operate tests the operator's commands on the embedded store: verify,
// replay, backup, restore and jobs.
package operate
