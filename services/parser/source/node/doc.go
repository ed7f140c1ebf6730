// Package node is a JSON-RPC client of Bitcoin Core and btcd.
//
// A node is named by its Address, which holds no secret and so may be stored
// and logged. Its Login stays in the process that calls it: no error of this
// package holds one, and a Client sends its own to no other host.
package node
