package app

import (
	"context"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/tui/fields"
)

// PickFields shows a preview of a file, and asks which of its fields are which.
func PickFields(ctx context.Context, unclear *dataset.Unclear) (dataset.Fields, error) {
	picker := fields.New(unclear)
	if err := Run(ctx, picker); err != nil {
		return dataset.Fields{}, err
	}
	picked, ok := picker.Picked()
	if !ok {
		return picked, problem.New("no fields were picked, so nothing was read").At(unclear.File, 0).
			Fix("run it again, or name them with --prompt and --response")
	}
	return picked, nil
}
