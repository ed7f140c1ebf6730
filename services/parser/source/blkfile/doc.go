// Package blkfile reads the files in Bitcoin Core's blocks folder.
//
// A blk or rev file is a series of records: four bytes of magic, a
// little-endian length, and a body. From Core 28 on, every written byte is
// XOR-ed with the key in xor.dat, by file offset. Space that Core has only
// reserved holds plain zeros.
package blkfile
