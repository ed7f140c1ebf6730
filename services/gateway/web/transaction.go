package web

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/btcsuite/btcd/txscript/v2"

	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway/web/picture"
)

type transactionView struct {
	*assayv1.Transaction
	Picture           *picture.Picture
	In, Out           []coinRow
	InPager, OutPager pager
	OutputSat         int64
	FeeRate           string
	Unknown           int
}

// coinRow is an input or an output.
type coinRow struct {
	*assayv1.Input
	Output *assayv1.Output
	Number int
	Labels []*assayv1.Label
	// Path is where an input comes from, and Message what an OP_RETURN says.
	Path, Message string
}

func transactionPage(r *request) (page, error) {
	in, err := r.number("in")
	if err != nil {
		return page{}, err
	}
	out, err := r.number("out")
	if err != nil {
		return page{}, err
	}
	tx, err := r.api.GetTransaction(r.ctx, &assayv1.GetTransactionRequest{Txid: r.PathValue("txid"), AddressLabels: true})
	if err != nil {
		return page{}, err
	}
	v := transactionView{Transaction: tx, Picture: flowPicture(tx), InPager: r.pagerOf("in", in, len(tx.GetInputs())), OutPager: r.pagerOf("out", out, len(tx.GetOutputs()))}
	labels := labelsByAddress(tx)
	for i, input := range tx.GetInputs() {
		if input.ValueSat == nil {
			v.Unknown++
		}
		if i >= in && len(v.In) < pageRows {
			v.In = append(v.In, coinRow{Input: input, Number: i, Labels: labels[input.GetAddress()], Path: "/tx/" + input.GetTxid() + outputAnchor(input.GetVout())})
		}
	}
	for i, output := range tx.GetOutputs() {
		if v.OutputSat += output.GetValueSat(); i >= out && len(v.Out) < pageRows {
			v.Out = append(v.Out, coinRow{Output: output, Number: i, Labels: labels[output.GetAddress()], Message: message(output.GetScript())})
		}
	}
	if tx.FeeSat != nil && !tx.GetCoinbase() {
		v.FeeRate = fmt.Sprintf("%.1f sat/vB", float64(tx.GetFeeSat())/float64((tx.GetWeight()+3)/4))
	}
	return page{Title: "Transaction " + words.Short(tx.GetTxid()), Area: explore, Data: v}, nil
}

// outputAnchor follows a transaction's path, and leads to an output's row on whichever page that is.
func outputAnchor(vout uint32) string {
	if vout < pageRows {
		return fmt.Sprint("#out-", vout)
	}
	return fmt.Sprintf("?out=%d#out-%d", vout-vout%pageRows, vout)
}

func labelsByAddress(tx *assayv1.Transaction) map[string][]*assayv1.Label {
	labels := map[string][]*assayv1.Label{}
	for _, of := range tx.GetAddressLabels() {
		labels[of.GetAddress()] = of.GetLabels()
	}
	return labels
}

// message is the data of an OP_RETURN script if that is text, and else empty.
func message(digits string) string {
	rest, _ := hex.DecodeString(digits) // the API wrote them
	if len(rest) == 0 || rest[0] != txscript.OP_RETURN {
		return ""
	}
	var text []byte
	for rest = rest[1:]; len(rest) > 0; {
		_, data, after, ok := script.CutOp(rest)
		if !ok {
			return ""
		}
		text, rest = append(text, data...), after
	}
	if !utf8.Valid(text) || strings.ContainsFunc(string(text), func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }) {
		return ""
	}
	return string(text)
}
