// Package undo reads Bitcoin Core's rev files, which hold the outputs that each block spends.
//
// A record is a frame, a payload, and the double SHA-256 of the block's parent
// hash and the payload. The payload is:
//
//	CompactSize  transactions, without the coinbase; for each:
//	  CompactSize  inputs; for each:
//	    VARINT  2 × height + 1 if the output is a coinbase's
//	    VARINT  unused; absent if the height is 0
//	    VARINT  compressed amount
//	    VARINT  script code, then the bytes that it calls for
//
// Records do not name their block, and lie in the order in which Core connected
// the blocks, not the order in which it stored them.
package undo
