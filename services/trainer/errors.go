package trainer

import (
	"context"
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/services/trainer/registry"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// Final gives an error the code that ends a job, unless trying again could mend
// it. Work here is deterministic, so only an absent backend or a reorg can be.
func Final(err error) error {
	switch {
	case err == nil, catalog.Unreachable(err), status.Code(err) != codes.Unknown,
		errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded), errors.Is(err, rows.ErrMoved):
		return err
	case errors.Is(err, registry.ErrNoModel):
		return status.Error(codes.NotFound, err.Error())
	}
	return status.Error(codes.FailedPrecondition, err.Error())
}
