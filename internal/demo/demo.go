// Package demo is a small study to try jury on. A language model wrote all of it: the responses,
// under made-up model names, and the labels and verdicts of the stand-ins.
package demo

import (
	"context"
	"embed"
	"os"
	"path/filepath"

	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
)

//go:embed items.jsonl labels.csv verdicts.csv study.yaml
var files embed.FS

// Create makes the study in dir, which must be empty.
func Create(ctx context.Context, dir string) (*study.Study, error) {
	_, rubric, err := rubrics.Load("answer")
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return nil, err
	}
	var source ingest.Source
	for _, name := range []string{"items.jsonl", "labels.csv", "verdicts.csv"} {
		source.Paths = append(source.Paths, filepath.Join(dir, name))
	}
	s, _, err := ingest.Create(ctx, dir, rubric, 0, &source)
	return s, err
}
