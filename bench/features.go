//go:build linux

package main

import (
	"slices"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// feature is one thing that users do, as a command line and as a call of the API.
// Either may be empty. A $name stands for one of an input's subjects.
type feature struct {
	name, command   string
	method, request string
}

// first makes the store that the other features use. The cluster has three shards.
var first = feature{"scan", "scan $source --shards 3", "SubmitScan", `{"source":"$source","shards":3}`}

// lookUpFeatures are timed many times, each with the next of their subjects.
var lookUpFeatures = []feature{
	{"status", "status", "GetStatus", `{}`},
	{"block", "block $height", "GetBlock", `{"block":"$height"}`},
	{"tx", "tx $txid", "GetTransaction", `{"txid":"$txid"}`},
	{"address", "address $address", "GetAddress", `{"address":"$address"}`},
	{"address, busy", "address $busy", "GetAddress", `{"address":"$busy"}`},
	{"entity", "entity $address", "GetEntity", `{"address":"$address"}`},
	{"entity, large", "entity $member", "GetEntity", `{"address":"$member"}`},
	{"entity --why", "entity $member --why $kin", "GetEntity", `{"address":"$member","why":"$kin"}`},
	{"search", "", "Search", `{"text":"$address"}`},
}

// chainFeatures and those below are timed once, in order, so that none finds its answer cached.
var chainFeatures = slices.Concat([]feature{
	{"entity --totals", "entity $member --totals", "GetEntity", `{"address":"$member","totals":true}`},
	{"activity", "", "GetActivity", `{"address":"$busy"}`},
}, each(assayv1.RuleFindingKinds, func(kind string) feature {
	return feature{"findings " + kind, "findings --limit 100 --kind " + kind, "ListFindings", `{"limit":100,"kind":"` + kind + `"}`}
}), []feature{
	{"findings show mixer", "findings show mixer $mixer", "GetFinding", `{"kind":"mixer","id":"$mixer"}`},
	{"findings show peel-chain", "findings show peel-chain $peel", "GetFinding", `{"kind":"peel-chain","id":"$peel"}`},
	{"inspect", "inspect $transactions", "", ""},
	{"labels import", "labels import $listedFile --category scam --source drawn", "ImportLabels", `{"lists":[{"source":"drawn","claims":[{"label":"Drawn","category":"scam","addresses":$listed}]}]}`},
	{"labels list", "labels list", "ListLabels", `{}`},
}, traces(false), traces(true)[:1], []feature{
	{"path", "path $origin $payee", "FindPaths", `{"from":"$origin","to":"$payee"}`},
	{"screen one", "screen $payee", "Screen", `{"subjects":["$payee"]}`},
	{"screen many", "screen --file $screenedFile", "Screen", `{"subjects":$screened}`},
	{"drawing", "", "DrawTrace", `{"start":"$origin"}`},
	{"report", "report $busy --out $out", reportMethod, "$busy"},
	{"watch add", "watch add --file $screenedFile --from $recent", "AddWatch", `{"addresses":$screened,"from":$recent}`},
	{"alerts", "alerts", "ListAlerts", `{}`},
}, each([]string{"parquet", "csv", "bitcoingraph"}, func(format string) feature {
	return feature{"export " + format + " *", "export " + format + " --from $recent --out $out", "Export", `{"format":"` + format + `","from":$recent}`}
}))

var modelFeatures = slices.Concat([]feature{
	// Real blocks have too few licit labels to learn from.
	{"labels import, licit", "labels import $licitFile --category charity --source licit", "ImportLabels", `{"lists":[{"source":"licit","claims":[{"label":"Drawn","category":"charity","addresses":$licit}]}]}`},
	{"train gbt", "train gbt", "SubmitTraining", `{"kind":"gbt","seed":1}`},
	{"score", "predict --model gbt --findings", "SubmitScoring", `{"model":"gbt"}`},
	{"findings score", "findings --limit 100 --kind score", "ListFindings", `{"limit":100,"kind":"score"}`},
	{"predict", "predict --model gbt $txid", "Predict", `{"model":"gbt","ids":["$txid"]}`},
	{"explain", "explain $txid --model gbt", "Explain", `{"model":"gbt","id":"$txid"}`},
}, each([]string{"measures", "outliers", "network", "nonces"}, func(kind string) feature {
	return feature{"study " + kind + " *", "study " + kind + " --from $recent", "SubmitStudy", `{"kind":"` + kind + `","seed":1,"from":$recent}`}
}), []feature{
	{"findings outlier", "findings --limit 100 --kind outlier", "ListFindings", `{"limit":100,"kind":"outlier"}`},
})

var operatorFeatures = []feature{
	{"shards verify", "shards verify", "VerifyShards", `{}`},
	{"shards replay, none lost", "shards replay 1", "SubmitReplay", `{"shard":1}`},
	{"backup", "backup $backup --shards", "SubmitBackup", `{"backup":"$backup","shards":true}`},
	{"restore", "restore $backup --replace", "SubmitRestore", `{"backup":"$backup","replace":true}`},
}

var laterFeatures = slices.Concat(lookUpFeatures, chainFeatures, modelFeatures, operatorFeatures)

// traces go forward under each policy, and then backward.
func traces(pastStops bool) (all []feature) {
	var suffix, flag, field string
	if pastStops {
		suffix, flag, field = ", no stops", " --through service,unnamed-service,coinjoin,mixer", `,"through":["service","unnamed-service","coinjoin","mixer"]`
	}
	for _, way := range []struct{ name, args, fields string }{{"trace ", "$origin", `"start":"$origin"`}, {"back ", "$end --backward", `"start":"$end","backward":true`}} {
		for _, policy := range []string{"poison", "haircut", "fifo"} {
			all = append(all, feature{
				way.name + policy + suffix, "trace " + way.args + " --ends 20 --policy " + policy + flag,
				"Trace", `{` + way.fields + `,"ends":20,"limits":{"policy":"` + policy + `"` + field + `}}`,
			})
		}
	}
	return all
}

func each(kinds []string, one func(string) feature) (all []feature) {
	for _, kind := range kinds {
		all = append(all, one(kind))
	}
	return all
}
