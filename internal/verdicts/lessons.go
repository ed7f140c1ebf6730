package verdicts

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/labels"
)

// Source is the list that a training's labels from verdicts are in.
const Source = "assay-verdicts"

// mixingKinds gives the category that each claims.
var mixingKinds = map[string]labels.Category{"mixer": labels.Mixer, "mixer-service": labels.Mixer, "coinjoin": labels.CoinJoin}

// Teaches says in words what the next training learns from a verdict.
func Teaches(kind, state, conduct string) string {
	if state == Open {
		return "Nothing."
	}
	var lessons []string
	subject := "the transaction is"
	switch kind {
	case "mixer", "mixer-service":
		subject = "its payouts are"
	case "peel-chain":
		subject = "its steps are"
	}
	if mixingKinds[kind] != "" {
		lessons = append(lessons, "Models of mixing learn that "+subject+map[string]string{Confirmed: " mixing.", Dismissed: " not mixing."}[state])
	}
	if conduct != Unknown {
		lessons = append(lessons, "Models of illicit transactions learn that "+subject+" "+conduct+".")
	}
	if lessons == nil {
		return "Nothing, as it does not say whether " + subject + " lawful."
	}
	return strings.Join(lessons, " ")
}

// IllicitLabels gives a training class to each transaction whose conduct a
// verdict states. Verdicts that disagree cancel out, as any labels do.
func IllicitLabels(all []*Verdict) (tags []labels.Tag) {
	classes := map[string]labels.Category{Illicit: labels.TrainingIllicit, Licit: labels.TrainingLicit}
	for _, v := range all {
		if v.State != Open && v.Conduct != Unknown {
			for _, txid := range v.Txids {
				tags = append(tags, tag(txid, v.Conduct, classes[v.Conduct]))
			}
		}
	}
	return labels.Distinct(tags)
}

// MixingLabels gives one label to each transaction of a judged mixer or
// CoinJoin: that category if confirmed, and none if dismissed. A verdict on a
// chain outranks one on its service, and then a confirmation a dismissal.
func MixingLabels(all []*Verdict) (tags []labels.Tag) {
	rank := func(v *Verdict) (n int) {
		if v.Kind != "mixer-service" {
			n += 2
		}
		if v.State == Confirmed {
			n++
		}
		return n
	}
	deciding := map[string]*Verdict{}
	for _, v := range all {
		if v.State == Open || mixingKinds[v.Kind] == "" {
			continue
		}
		for _, txid := range v.Txids {
			if other := deciding[txid]; other == nil || rank(v) > rank(other) {
				deciding[txid] = v
			}
		}
	}
	for _, txid := range slices.Sorted(maps.Keys(deciding)) {
		if v := deciding[txid]; v.State == Confirmed {
			tags = append(tags, tag(txid, "mixing", mixingKinds[v.Kind]))
		} else {
			tags = append(tags, tag(txid, "not mixing", ""))
		}
	}
	return tags
}

func tag(txid, label string, category labels.Category) labels.Tag {
	subject, _ := labels.ParseSubject(txid) // the store has checked it
	return labels.Tag{Subject: subject, Label: labels.Label{Label: label, Source: Source, Category: category, Confidence: 100}}
}

// Version names some labels by their number and their content.
func Version(tags []labels.Tag) string {
	lines := make([]string, len(tags))
	for i, t := range tags {
		lines[i] = t.Subject.String() + t.Label.Label
	}
	slices.Sort(lines)
	return fmt.Sprintf("%d-%.6x", len(tags), sha256.Sum256([]byte(strings.Join(lines, "\n"))))
}
