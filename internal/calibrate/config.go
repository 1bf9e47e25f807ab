// Package calibrate checks judges against human labels, and keeps the record of how that went.
package calibrate

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/wholefile"
	"github.com/jury/jury/internal/yamlfile"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// The files that a calibration writes into the study's folder.
const (
	ConfigFile = "judge_config.yaml"
	LabelsFile = "llm_labels.jsonl"
	JSONFile   = "report.json"
	HTMLFile   = "report.html"
)

// Written says so.
const Written = "Wrote " + ConfigFile + ", " + LabelsFile + ", " + JSONFile + " and " + HTMLFile + "."

// monthsValid is how long a calibration stands.
const monthsValid = 3

// Config is the content of judge_config.yaml.
type Config struct {
	Judges []Entry `json:"judges"`
}

// Entry is the calibration of one judge on one criterion.
type Entry struct {
	Judge     string `json:"judge"`
	Criterion string `json:"criterion"`
	Record    `yaml:",inline"`
	History   []Record `json:"history,omitempty"` // the earlier ones, oldest first
}

// Record is one calibration.
type Record struct {
	Provider string   `json:"provider,omitempty"`
	Model    string   `json:"model,omitempty"`
	Served   []string `json:"served,omitempty"` // the model as the server named it
	Version  string   `json:"prompt_version"`
	Rubric   string   `json:"rubric_version"`
	Samples  int      `json:"k_samples"`
	Pass     int      `json:"pass"` // the newest pass among its verdicts

	Date string `json:"calibration_date"` // of its oldest verdict
	Next string `json:"next_recalibration"`
	Size int    `json:"calibration_set_size"`

	Metrics      Metrics             `json:"metrics"`
	Correction   *metrics.Correction `json:"correction,omitempty"`
	Distribution []int               `json:"distribution" yaml:"distribution,flow"` // verdicts per level
	Gate         metrics.Outcome     `json:"gate"`
	Passed       bool                `json:"passed"`
	Alerts       []string            `json:"alerts,omitempty"`
}

// Metrics are the figures that are kept. One that is undefined, or does not suit the criterion, is nil.
type Metrics struct {
	// Agreement is what the gate tests, and Statistic names it.
	Statistic    string  `json:"statistic"`
	Agreement    *Figure `json:"agreement,omitempty"`
	Pearson      *Figure `json:"pearson,omitempty"`
	Spearman     *Figure `json:"spearman,omitempty"`
	MAE          *Figure `json:"mae,omitempty"`
	CorrectedMAE *Figure `json:"corrected_mae,omitempty"`
	Bias         *Figure `json:"bias,omitempty"`
	Accuracy     *Figure `json:"accuracy,omitempty"`
	Kappa        *Figure `json:"kappa,omitempty"`
}

// Figure is a value and, if it has one, its 95% interval.
type Figure struct {
	Value float64  `json:"value"`
	Low   *float64 `json:"low,omitempty"`
	High  *float64 `json:"high,omitempty"`
}

func figureOf(e metrics.Estimate) *Figure {
	if !e.Defined() || e.N == 0 {
		return nil
	}
	short := func(x float64) *float64 { return new(math.Round(x*1e4) / 1e4) }
	if !e.HasInterval {
		return &Figure{Value: *short(e.Value)}
	}
	return &Figure{*short(e.Value), short(e.Low), short(e.High)}
}

func (f *Figure) estimate() metrics.Estimate {
	if f.Low == nil || f.High == nil {
		return metrics.Estimate{Value: f.Value}
	}
	return metrics.Estimate{Value: f.Value, Low: *f.Low, High: *f.High, HasInterval: true}
}

// Load reads the judge_config.yaml of a study. Without one, the Config is empty.
func Load(dir string) (*Config, error) {
	config, path := &Config{}, filepath.Join(dir, ConfigFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil
	} else if err != nil {
		return nil, err
	}
	file, err := yamlfile.New(path, data)
	if err != nil {
		return nil, err
	}
	if err := file.Decode(config); err != nil {
		return nil, err
	}
	for i, e := range config.Judges {
		_, errDate := time.Parse(time.DateOnly, e.Next)
		_, errNumber := json.Marshal(e) // JSON has no NaN or infinity
		if errDate != nil || errNumber != nil || e.Samples < 1 || e.Pass < 0 {
			return nil, file.Fault(fmt.Sprintf("judges[%d].judge", i), "the calibration of %s on %s holds a date or number that cannot be used", e.Judge, e.Criterion).
				Fix("undo the edit, or remove that entry and run: jury judge calibrate")
		}
	}
	return config, nil
}

func (c *Config) save(dir string) error {
	return wholefile.Write(filepath.Join(dir, ConfigFile), func(w io.Writer) error {
		text, err := yaml.MarshalWithOptions(c, yaml.IndentSequence(true))
		if err == nil {
			_, err = fmt.Fprintf(w, "# Written by jury judge calibrate, and read by jury judge score.\n%s", text)
		}
		return err
	})
}

// Find returns the calibration of a version's judge on its criterion, whichever version that was made for, or nil.
func (c *Config) Find(v *record.JudgeVersion) *Entry {
	at := slices.IndexFunc(c.Judges, func(e Entry) bool {
		return (&record.JudgeVersion{Judge: e.Judge, Criterion: e.Criterion}).Key() == v.Key()
	})
	if at < 0 {
		return nil
	}
	return &c.Judges[at]
}

// Records lists every calibration of the entry, oldest first. A nil Entry has none.
func (e *Entry) Records() []Record {
	if e == nil {
		return nil
	}
	return append(slices.Clone(e.History), e.Record)
}

// latest finds the last calibration of a version that used only passes before this one, or nil.
func (e *Entry) latest(version string, beforePass int) *Record {
	for _, r := range slices.Backward(e.Records()) {
		if r.Version == version && r.Pass < beforePass {
			return &r
		}
	}
	return nil
}

// add makes a record the current one. A new fit to the same verdicts replaces the old fit.
func (c *Config) add(v *record.JudgeVersion, r Record) Entry {
	e := c.Find(v)
	if e == nil {
		c.Judges = append(c.Judges, Entry{Judge: v.Judge, Criterion: v.Criterion})
		e = &c.Judges[len(c.Judges)-1]
	} else if e.Version != r.Version || e.Pass != r.Pass {
		e.History = e.Records()
	}
	e.Record = r
	return *e
}

// Overdue reports whether the day of the next calibration has passed.
func (r *Record) Overdue(now time.Time) bool { return now.UTC().Format(time.DateOnly) > r.Next }

// Warnings are the entry's alerts as of now, each naming the judge and criterion.
func (e *Entry) Warnings(now time.Time) (warnings []string) {
	for _, alert := range e.alertsAt(now) {
		warnings = append(warnings, fmt.Sprintf("%s on %s: %s", e.Judge, e.Criterion, alert))
	}
	return warnings
}

func (r *Record) alertsAt(now time.Time) []string {
	if r.Overdue(now) {
		return append(slices.Clone(r.Alerts), fmt.Sprintf("Recalibration is overdue: it was due on %s.", r.Next))
	}
	return r.Alerts
}

// RubricDigest identifies what raters are told about a criterion, which a judge's own prompt may leave out.
func RubricDigest(rubric *rubrics.Rubric, c *rubrics.Criterion) string {
	told := *c
	told.Weight, told.RequireNote = 0, nil
	digest := sha256.Sum256([]byte(rubric.Instructions + told.YAML(0)))
	return hex.EncodeToString(digest[:6])
}
