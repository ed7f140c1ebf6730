package export

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// The tags are a flow sequence, which is a list even with none in it, and
// which no YAML reader takes if it is cut short. Each tag is JSON, and so YAML.
const (
	tagPackFile = "findings.yaml"
	tagPackHead = `title: Assay findings
creator: Assay
description: Patterns that rules matched. Each is a lead, not proof.
source: %q
lastmod: %s
currency: BTC
confidence: heuristic
is_cluster_definer: false
tags: [
`
)

// tagCategories are GraphSense's. None is illicit, so an imported lead raises no risk.
var tagCategories = map[string]string{"mixer": "mixing_service", "mixer-service": "mixing_service", "coinjoin": "coinjoin"}

type tag struct {
	Address  string `json:"address,omitempty"`
	Txid     string `json:"tx_hash,omitempty"`
	Label    string `json:"label"`
	Category string `json:"category,omitempty"`
	Context  string `json:"context"`
}

// TagPackStart is the pack's header, dated by the graph's last block.
func TagPackStart(r *assayv1.ExportRecord, tipTime int64) *assayv1.ExportChunk {
	source := fmt.Sprintf("Assay on %s, blocks %d to %d, digest %s", r.GetNetwork(), r.GetFrom(), r.GetTo(), r.GetDigest())
	return &assayv1.ExportChunk{File: tagPackFile, Table: "tags", Data: fmt.Appendf(nil, tagPackHead, source, time.Unix(tipTime, 0).UTC().Format(time.DateOnly))}
}

// TagPackEnd closes the pack.
func TagPackEnd() *assayv1.ExportChunk {
	return &assayv1.ExportChunk{File: tagPackFile, Data: []byte("]\n")}
}

// Tags tags each finding's transactions, and a mixer's own addresses. Its
// depositors and recipients are not the mixer, and get no tag.
func Tags(findings []*assayv1.Finding) *assayv1.ExportChunk {
	chunk := &assayv1.ExportChunk{File: tagPackFile, Table: "tags"}
	for _, f := range findings {
		seen := map[tag]bool{}
		add := func(t tag) {
			t.Label, t.Category = fmt.Sprintf("Suspected %s (%s rule)", f.GetKind(), f.GetRule()), tagCategories[f.GetKind()]
			t.Context = fmt.Sprintf(`{"finding": %q, "confidence": %d}`, f.GetId(), f.GetConfidence())
			if !seen[t] {
				line, _ := json.Marshal(t) // strings always encode
				chunk.Data, chunk.Rows, seen[t] = fmt.Appendf(chunk.Data, "  %s,\n", line), chunk.Rows+1, true
			}
		}
		for _, txid := range f.GetTxids() {
			add(tag{Txid: txid})
		}
		for _, address := range f.GetEvidence().GetMixer().GetService() {
			if !strings.HasPrefix(address, "script:") {
				add(tag{Address: address})
			}
		}
	}
	return chunk
}
