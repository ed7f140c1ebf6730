// Package elliptic tests the recovery and matching of Elliptic's rows through the real binary.
package elliptic
