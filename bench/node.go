//go:build linux

package main

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/btcsuite/btcd/address/v2"
	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/e2e/backends"
)

const (
	// btcd must validate what it serves, so the chain is a twentieth of the size asked for.
	nodeShare    = 20
	nodeBlockTxs = 2000
)

// benchNode compares a scan of a real btcd with one of the same blocks as a file.
func benchNode(l *lab) error {
	owner := &host{dir: l.own}
	defer owner.close()
	n := backends.StartBtcd(owner, backends.BtcdOptions{TLS: true})
	if err := fill(n, int(l.sizes[0]/nodeShare/nodeBlockTxs)); err != nil {
		return err
	}
	data, sources := filepath.Join(l.own, "from-node"), []string{n.Files(), n.URL}
	var walls, cpus [2][]time.Duration
	var status [2]struct {
		Digest       string
		Transactions int64
	}
	before, err := processTime(n.PID())
	if err != nil {
		return err
	}
	for range l.runs {
		for i, source := range sources {
			m, err := l.assay(append([]string{"--data", data, "--json", "scan", source}, n.Flags()...)...)
			if err = errors.Join(err, m.decode(&status[i]), os.RemoveAll(data)); err != nil {
				return err
			}
			walls[i], cpus[i] = append(walls[i], m.wall), append(cpus[i], m.cpu)
		}
	}
	if status[0] != status[1] {
		return errors.New("the node and the file give different graphs")
	}
	fmt.Printf("\nscan of %d made-up transactions, with a warm cache\n", status[0].Transactions)
	for i, name := range []string{"from a blk file", "from btcd, with TLS"} {
		fmt.Printf("  %-19s %.2f s (%.2f s of Assay's CPU): %.2f times the file\n", name, median(walls[i]).Seconds(), median(cpus[i]).Seconds(), ratio(median(walls[i]), median(walls[0])))
	}
	after, err := processTime(n.PID())
	fmt.Printf("  btcd's own CPU      %.2f s a scan\n", (after-before).Seconds()/float64(l.runs))
	return err
}

// openScript takes no signature, and is as long as two.
func openScript(id int) []byte {
	script := binary.LittleEndian.AppendUint64([]byte{txscript.OP_PUSHDATA1, 140}, uint64(id))
	return append(append(script, make([]byte, 132)...), txscript.OP_DROP, txscript.OP_TRUE)
}

// fill mines blocks of transactions with two inputs and two outputs.
func fill(n *backends.Btcd, blocks int) error {
	const value = 100_000
	first := sha256.Sum256(openScript(0))
	to, err := address.NewAddressWitnessScriptHash(first[:], &chaincfg.RegressionNetParams)
	if err != nil {
		return err
	}
	n.Mine(101)
	n.Pay(to.String(), 2*nodeBlockTxs*value, 1)
	n.Mine(1)
	// Coin i is locked by openScript(i), and they are spent in order.
	coins, spent := []wire.OutPoint{{Hash: n.Block(n.Height()).Transactions[1].TxHash()}}, 0
	spend := func(inputs, outputs int) *wire.MsgTx {
		tx := wire.NewMsgTx(2)
		for range inputs {
			tx.AddTxIn(wire.NewTxIn(&coins[spent], nil, [][]byte{openScript(spent)}))
			spent++
		}
		for i := range outputs {
			hash := sha256.Sum256(openScript(len(coins) + i))
			tx.AddTxOut(wire.NewTxOut(value, append([]byte{txscript.OP_0, sha256.Size}, hash[:]...)))
		}
		id := tx.TxHash()
		for i := range outputs {
			coins = append(coins, wire.OutPoint{Hash: id, Index: uint32(i)})
		}
		return tx
	}
	n.MineOnly([]*wire.MsgTx{spend(1, 2*nodeBlockTxs)})
	for range blocks {
		txs := make([]*wire.MsgTx, nodeBlockTxs)
		for i := range txs {
			txs[i] = spend(2, 2)
		}
		n.MineOnly(txs)
	}
	return nil
}
