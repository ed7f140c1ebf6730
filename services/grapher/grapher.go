// Package grapher is the worker that turns parsed ranges into the graph.
package grapher

import (
	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/worker"
	"github.com/assay-btc/assay/services/grapher/classify"
	"github.com/assay-btc/assay/services/grapher/cluster"
	"github.com/assay-btc/assay/services/grapher/index"
	"github.com/assay-btc/assay/services/grapher/join"
	"github.com/assay-btc/assay/services/grapher/link"
	"github.com/assay-btc/assay/services/grapher/project"
)

// Handlers returns the role's stages.
func Handlers() map[build.Stage]worker.Handler {
	return map[build.Stage]worker.Handler{
		build.Join:     worker.Plain(join.Run),
		build.Link:     worker.Plain(link.Run),
		build.Classify: worker.Plain(classify.Run),
		build.Project:  worker.Plain(project.Run),
		build.Cluster:  worker.Plain(cluster.Run),
		build.Index:    worker.Plain(index.Run),
	}
}
