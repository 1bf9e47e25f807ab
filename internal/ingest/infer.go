package ingest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/rubrics"
)

// InferRubric writes the YAML of a rubric with the criteria and levels that the files' labels use.
// It has no definitions, and lacks any level that nobody chose.
func (src *Source) InferRubric() ([]byte, error) {
	if slices.Contains(src.Paths, table.Stdin) {
		return nil, problem.New("a rubric cannot be inferred from standard input").Fix("save the input to a file first")
	}
	files, err := src.open(0, nil)
	if err != nil {
		return nil, err
	}
	defer dataset.CloseAll(files)
	var rubric rubrics.Rubric
	for _, f := range files {
		if !f.Holds(dataset.Labels) {
			continue
		}
		data, err := report.FromFile(f.Name(), report.FileOptions{Dataset: src.Options})
		if err != nil {
			return nil, err
		}
		for _, series := range data.Series {
			if _, _, retired := dataset.ParseRetired(series.Criterion.ID); !retired && rubric.Criterion(series.Criterion.ID) == nil {
				rubric.Criteria = append(rubric.Criteria, *series.Criterion)
			}
		}
	}
	if rubric.Criteria == nil {
		return nil, problem.New("there are no labels to infer a rubric from").Fix("add a file of labels, or name a rubric; see: jury rubric list")
	}
	var yaml strings.Builder
	yaml.WriteString("# Inferred from imported labels. Check each type and the order of its levels, and add\n# questions and definitions before anyone labels by it.\ncriteria:\n")
	for _, c := range rubric.Criteria {
		fmt.Fprintf(&yaml, "  - id: %s\n    type: %s\n", strconv.Quote(c.ID), c.Type)
		if c.Range != nil {
			fmt.Fprintf(&yaml, "    range: %.1f..%.1f\n", c.Range.Min, c.Range.Max)
			continue
		}
		yaml.WriteString("    levels:\n")
		for _, level := range c.LevelValues() {
			fmt.Fprintf(&yaml, "      - value: %s\n", strconv.Quote(level))
		}
	}
	return []byte(yaml.String()), nil
}
