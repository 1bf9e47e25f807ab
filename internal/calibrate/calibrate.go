package calibrate

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/jury/jury/internal/judge"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/verdicts"
)

// Calibration is one under way: run its Plan, then Finish it.
type Calibration struct {
	Plan *judge.Plan

	panel    *judge.Panel
	imported []record.JudgeVersion // of judges that were run elsewhere, and cannot be asked
}

// Begin works out the calls that a calibration needs, on the items that people have labeled. A version that
// was calibrated before is asked afresh, unless reuse is set. It writes nothing and contacts nobody.
func Begin(panel *judge.Panel, o judge.Options, reuse bool) (*Calibration, error) {
	config, err := Load(panel.Actor.Study.Dir)
	if err = cmp.Or(err, panel.CheckCriteria(o.Criteria)); err != nil {
		return nil, err
	}
	c := &Calibration{Plan: panel.NewPlan(o.RetryFailed), panel: panel}
	used, err := panel.Verdicts.InUse()
	if err != nil {
		return nil, err
	}
	c.imported = slices.DeleteFunc(used, func(v record.JudgeVersion) bool {
		return v.Version != record.Imported || panel.Settings.Judge(v.Judge) != nil || !judge.Named(o.Judges, v.Judge) || !judge.Named(o.Criteria, v.Criterion)
	})
	own := slices.DeleteFunc(slices.Clone(o.Judges), func(name string) bool {
		return slices.ContainsFunc(c.imported, func(v record.JudgeVersion) bool { return judge.Named([]string{name}, v.Judge) })
	})
	if len(c.imported) > 0 && len(own) == 0 && (len(o.Judges) > 0 || len(panel.Settings.Judges) == 0) {
		return c, nil
	}
	judges, err := panel.Judges(own...)
	if err != nil {
		return nil, err
	}
	labeled := panel.Labeled()
	for _, j := range judges {
		questions, err := panel.Questions(o.Apply(j), o.Criteria...)
		if err != nil {
			return nil, err
		}
		jobs, err := panel.Jobs(questions, labeled)
		if err != nil {
			return nil, err
		}
		for _, job := range jobs {
			// Since the pass follows from the record, a calibration that was interrupted resumes.
			if last := config.Find(&job.Version).latest(job.Version.Version, math.MaxInt); last != nil {
				if job.Pass = last.Pass; !reuse {
					job.Pass++
				}
			}
			if err := c.Plan.Add(job); err != nil {
				return nil, err
			}
		}
	}
	if len(c.Plan.Jobs)+len(c.imported) == 0 {
		return nil, judge.ErrNoLabels()
	}
	return c, nil
}

// Finish sets the verdicts against the labels as they now stand, and writes the files.
func (c *Calibration) Finish(source report.Source) (*Outcome, error) {
	s := c.panel.Actor.Study
	data, options, err := source(false)
	if err != nil {
		return nil, err
	}
	r, err := report.Build(data, options)
	if err != nil {
		return nil, err
	}
	config, err := Load(s.Dir)
	if err != nil {
		return nil, err
	}
	all, err := c.series()
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{now: s.Now()}
	for i := range all {
		figures := r.Criterion(all[i].Criterion)
		if figures == nil {
			return nil, problem.New("the rubric no longer asks %s", all[i].Criterion).Fix("run it again")
		}
		result, err := c.assess(config, figures, &all[i])
		if err != nil {
			return nil, err
		}
		outcome.Results = append(outcome.Results, result)
	}
	if !slices.ContainsFunc(outcome.Results, func(r Result) bool { return r.Entry != nil }) {
		verdict := outcome.Results[0].Figures.Verdict()
		return nil, problem.New("nothing was calibrated: %s", verdict.Lead).Fix("%s", verdict.Advice)
	}
	return outcome, c.write(config, r)
}

// series reads the verdicts of the calibration set, and no older ones.
func (c *Calibration) series() (all []record.Series, err error) {
	for _, job := range c.Plan.Jobs {
		series, err := c.panel.Stored(job.Question)
		if err != nil {
			return nil, err
		}
		series.Verdicts = slices.DeleteFunc(series.Verdicts, func(v record.Verdict) bool {
			_, asked := slices.BinarySearch(job.Items, v.Item)
			return !asked || v.Pass < job.Pass
		})
		all = append(all, series)
	}
	for _, v := range c.imported {
		series, err := c.panel.Verdicts.Read(v, verdicts.ValuesOnly)
		if err != nil {
			return nil, err
		}
		all = append(all, series)
	}
	return all, nil
}

func (c *Calibration) assess(config *Config, figures *report.Criterion, series *record.Series) (result Result, err error) {
	j := figures.Assess(series, nil)
	if result = (Result{Figures: j, criterion: figures}); j.Items == 0 {
		return result, nil
	}
	r := recordOf(j, series, figures.Responses())
	r.Rubric = RubricDigest(c.panel.Ledger.Rubric(), figures.Criterion)
	if check := j.Gate.Agreement; check.Estimate.Defined() && !check.PointRule {
		r.Alerts = append(r.Alerts, report.Capital(check.Statistic)+" is "+report.Plain.Value(check.Estimate)+", below "+report.Plain.Number(check.Threshold)+".")
	}
	if last := config.Find(&series.JudgeVersion).latest(r.Version, r.Pass); last != nil {
		passes, err := c.panel.Verdicts.Passes(series.Number, verdicts.ValuesOnly)
		if err != nil {
			return result, err
		}
		old := record.Series{JudgeVersion: series.JudgeVersion}
		old.Verdicts = verdicts.Newest(slices.DeleteFunc(passes, func(v record.Verdict) bool { return v.Pass > last.Pass }))
		change := compare(figures, j, series, &old, last)
		r.Alerts, result.notes = append(r.Alerts, change.alerts...), change.notes
	}
	if series.Tuned {
		consulted, err := c.panel.Verdicts.Consult(&series.JudgeVersion, "")
		if err != nil {
			return result, err
		}
		result.notes = append(result.notes, "These figures are from the labels held out from tuning, which have been consulted "+report.Count(len(consulted), "time")+".")
	}
	result.Entry = new(config.add(&series.JudgeVersion, r))
	return result, nil
}

func recordOf(j *report.Judge, series *record.Series, orders int) Record {
	r := Record{
		Provider: series.Provider, Model: series.Model, Served: j.Served, Version: series.Version, Samples: 1, Size: j.Items,
		Correction: j.Correction, Distribution: j.Uses, Gate: j.Gate.Outcome, Passed: j.Gate.Passed,
		Metrics: Metrics{
			Statistic: j.Gate.Agreement.Statistic, Agreement: figureOf(j.Gate.Agreement.Estimate),
			Pearson: figureOf(j.Pearson), Spearman: figureOf(j.Spearman), MAE: figureOf(j.MAE), CorrectedMAE: figureOf(j.CorrectedMAE),
			Bias: figureOf(j.Bias), Accuracy: figureOf(j.Accuracy), Kappa: figureOf(j.Kappa),
		},
	}
	oldest := series.Verdicts[0].Samples[0].Time
	for _, v := range series.Verdicts {
		r.Pass, r.Samples = max(r.Pass, v.Pass), max(r.Samples, len(v.Samples)/orders)
		for _, sample := range v.Samples {
			if sample.Time.Before(oldest) {
				oldest = sample.Time
			}
		}
	}
	r.Date, r.Next = oldest.UTC().Format(time.DateOnly), oldest.UTC().AddDate(0, monthsValid, 0).Format(time.DateOnly)
	return r
}
