package truth

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/assay-btc/assay/internal/simulate/forge"
)

// Owner is whoever holds the keys of some addresses.
type Owner struct {
	ID       uint32 `json:"id"`
	Name     string `json:"name"`
	Category string `json:"category"`
}

// The categories of owner.
const (
	Nobody   = "nobody" // ID 0: the genesis output and pay-to-anchor
	Exchange = "exchange"
	Pool     = "pool"
	Gambling = "gambling"
	Market   = "market"
	Charity  = "charity"
	Mixer    = "mixer"
	Thief    = "theft"
	Wallet   = "wallet"
)

// Listed is the category that the labels give an owner. Markets are listed as
// dark ones, since the thieves alone make too few transactions to learn from.
func Listed(category string) string {
	if category == Market {
		return "dark_market"
	}
	return category
}

// Owner returns the owner with that ID. A private wallet has no name.
func (t *Truth) Owner(id uint32) Owner {
	if int(id) < len(t.Owners) {
		return t.Owners[id]
	}
	return Owner{ID: id, Category: Wallet}
}

// Holding is an address, or a spendable script that has none, and its owner's ID.
type Holding struct {
	Owner   uint32
	address forge.Address
	seed    uint64
}

// Address returns the printable form, or "" for bare multisig and non-standard scripts.
func (h Holding) Address() string { return h.address.Text(h.seed) }

// Script returns the output script with which the address first appears.
func (h Holding) Script() []byte { return h.address.AppendScript(nil, h.seed) }

// AppendHolding adds the owners file's record for the next address. The file is
// one unsigned varint for each address, numbered from 1: owner·16 + kind.
func AppendHolding(b []byte, owner uint32, k forge.Kind) []byte {
	return binary.AppendUvarint(b, uint64(owner)<<4|uint64(k))
}

// EachHolding streams every address of the chain, in order of first appearance
// by block. It stops at visit's first error and returns it.
func (t *Truth) EachHolding(visit func(Holding) error) error {
	path := filepath.Join(t.dir, OwnersFile)
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()

	r := bufio.NewReaderSize(file, 1<<16)
	var printable int64
	for number := uint32(1); ; number++ {
		record, err := binary.ReadUvarint(r)
		kind := forge.Kind(record & 15)
		switch {
		case errors.Is(err, io.EOF) && printable == t.Totals.Addresses:
			return nil
		case errors.Is(err, io.EOF):
			return fmt.Errorf("%s holds %d addresses, not %d", path, printable, t.Totals.Addresses)
		case err != nil:
			return fmt.Errorf("%s: record %d: %w", path, number, err)
		case !kind.Valid() || record>>4 > math.MaxUint32:
			return fmt.Errorf("%s: record %d is damaged", path, number)
		case kind.Printable():
			printable++
		}
		if err := visit(Holding{uint32(record >> 4), forge.NewAddress(number, kind), t.Seed}); err != nil {
			return err
		}
	}
}
