// Package gateway serves the public API. It turns names into positions, asks
// the graph, and turns positions back into names.
//
// A method of Server that needs the graph calls read, which gives it a query:
// one revision of the graph and one version of the labels. A file's first word
// names its part of the API.
//
//	server, query, rest, metrics   what every call goes through
//	names, coins, pages            between the callers' texts and positions
//	status, block, transaction*    look-ups; with address, activity and search
//	entity_*                       an entity's members, totals, labels and layers
//	findings_*                     the list, a file for each kind, details and verdicts
//	trace_*, screen_*              taint, paths between parties, and screening
//	canvas_*, cases                drawn traces, and the saved ones
//	labels_*, watches, alerts      what users keep; with relays
//	models_*, studies, elliptic    calls into the trainer's and the explainer's code
//	export_*                       an export's pieces; package export has the formats
//	jobs_*, shards, operations     running Assay
package gateway
