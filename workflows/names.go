// Package workflows orders the stages of every job in Temporal. A workflow
// reads like the recipe; one activity watches a whole stage, whose tasks travel
// over the queue, so a history has the same few events at any size of scan.
package workflows

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"go.temporal.io/sdk/temporal"
	"google.golang.org/protobuf/proto"
)

// Temporal's task queues.
const (
	// OrchestratorQueue has the workflows, and the activities that only wait.
	OrchestratorQueue = "assay-orchestrator"
	// DetectorQueue has the activities that call the detector.
	DetectorQueue = "assay-detector"
	// TrainerQueue has the activities that call the trainer.
	TrainerQueue = "assay-trainer"
	// ExplainerQueue has the activities that call the explainer.
	ExplainerQueue = "assay-explainer"
)

// The types of the errors that end an activity for good.
const (
	// typeFailed needs a person: the job fails, and keeps its finished tasks.
	typeFailed = "Failed"
	// typeLost means that the build's data is gone: the job starts a new build.
	typeLost = "Lost"
)

func failed(message string) error {
	return temporal.NewNonRetryableApplicationError(message, typeFailed, nil)
}

func lost(message string) error {
	return temporal.NewNonRetryableApplicationError(message, typeLost, nil)
}

// The kinds of job that others treat differently.
const (
	kindFollow = "follow"
	kindBackup = "backup"
)

func kindOf(job string) string {
	kind, _, _ := strings.Cut(job, "-")
	return kind
}

// JobID names the job, and the workflow, of a request. Equal requests share it.
func JobID(kind string, request proto.Message) (string, error) {
	data, err := proto.MarshalOptions{Deterministic: true}.Marshal(request)
	sum := sha256.Sum256(data)
	return kind + "-" + hex.EncodeToString(sum[:6]), err
}
