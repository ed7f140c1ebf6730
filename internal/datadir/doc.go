// Package datadir finds, marks and guards the data folder.
//
// One process at a time owns a folder, and the others reach it through a socket. The package
// keeps these files in the folder:
//
//	FORMAT      the format number of the folder, in decimal
//	owner.lock  locked by the owner; the system unlocks it when that process ends
//	owner.addr  the owner's socket and the token that it expects
//	owner.sock  that socket, unless the folder's path is too long for one
//
// Only the lock says whether there is an owner: a killed process leaves the other two behind.
package datadir

const (
	formatName  = "FORMAT"
	lockName    = "owner.lock"
	contactName = "owner.addr"
	socketName  = "owner.sock"
)
