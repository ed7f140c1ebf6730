package block

import "fmt"

// DecodeTx reads one transaction that stands alone, a coinbase or not, into
// Txs[0]. It keeps raw, as Decode does.
func (b *Block) DecodeTx(raw []byte) error {
	b.reset(nil)
	if b.Raw = raw; len(raw) > maxWeight {
		return fmt.Errorf("%w: it has %d bytes", ErrWeight, len(raw))
	}
	body, _, err := skipVersion(raw, 0)
	if err != nil {
		return err
	}
	if coinbase := len(raw) > body+outpointSize && raw[body] == 1 && isNullOutpoint(raw[body+1:]); !coinbase {
		b.Inputs = append(b.Inputs, Input{}) // the first input is the coinbase's
	}
	var tx Tx
	if err := b.decodeTx(&tx, 0); err != nil {
		return err
	}
	if int(tx.Size) != len(raw) {
		return fmt.Errorf("%d %w", len(raw)-int(tx.Size), ErrTrailing)
	}
	b.Txs = append(b.Txs, tx)
	b.setIDs()
	return nil
}

// InputSighash gives the flags that Decode finds in an input, from its script
// and witness as spans of raw.
func InputSighash(raw []byte, scriptSig Span, witness []Span) Sighash {
	b := Block{Raw: raw}
	found := scriptSighash(b.Bytes(scriptSig))
	if len(witness) > 0 {
		found |= b.witnessSighash(witness, scriptSig.Start != scriptSig.End)
	}
	return found
}
