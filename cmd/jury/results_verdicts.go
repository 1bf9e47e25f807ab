package main

import (
	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/report"
)

// withVerdicts reads the files of --verdicts once, and adds them to every reading of the labels.
func (f *resultsFlags) withVerdicts(cmd *cobra.Command, read report.Source) (report.Source, error) {
	options := dataset.Options{Values: f.file.Dataset.Values, Encoding: f.file.Dataset.Encoding, Stdin: cmd.InOrStdin()}
	loose, err := ingest.ReadVerdicts(f.verdicts, options)
	if err != nil {
		return nil, err
	}
	f.file.Judged = loose.Values
	return func(unblind bool) (*report.Data, report.Options, error) {
		data, options, err := read(unblind)
		if err == nil {
			err = loose.AddTo(data)
		}
		return data, options, err
	}, nil
}
