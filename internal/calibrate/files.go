package calibrate

import (
	"encoding/json"
	"io"
	"path/filepath"
	"slices"

	"github.com/jury/jury/internal/dataset/export"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/report/render"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/internal/wholefile"
)

// write saves the record last: until then, running again repeats no call.
func (c *Calibration) write(config *Config, r *report.Report) error {
	s := c.panel.Actor.Study
	series, err := c.panel.Verdicts.Current(verdicts.WithWords)
	if err != nil {
		return err
	}
	err = wholefile.Write(filepath.Join(s.Dir, LabelsFile), func(w io.Writer) error {
		heads, err := s.Heads()
		if err == nil {
			rubric, _ := s.Rubric()
			_, err = export.Target{Out: w, Format: "jsonl"}.Rulings(heads, rubric, series)
		}
		return err
	})
	if err != nil {
		return err
	}
	entries, err := json.Marshal(config.Judges)
	if err != nil {
		return err
	}
	r.Appendix = &report.Appendix{Title: "Calibration", Blocks: config.Blocks(s.Now()), Key: "calibration", JSON: entries}
	for _, file := range []struct{ name, format string }{{JSONFile, "json"}, {HTMLFile, "html"}} {
		formats := render.Formats()
		format := formats[slices.IndexFunc(formats, func(f render.Format) bool { return f.Name == file.format })]
		// Listing a disagreement shows its labels, and would end the lead's blindness on it unasked.
		if err := wholefile.Write(filepath.Join(s.Dir, file.name), func(w io.Writer) error { return format.Write(w, r, 0) }); err != nil {
			return err
		}
	}
	return config.save(s.Dir)
}
