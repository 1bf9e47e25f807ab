package calibrate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jury/jury/internal/judge"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/rounds"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/store"
)

// Desk takes a lead through the phases. It neither shows nor takes a key or an address, so it is safe over SSH.
type Desk struct {
	Actor  *study.Actor
	Labels report.Source
}

// Picks are a lead's choices. Those of the last run are kept, so that it can be resumed.
type Picks struct {
	Off      []string `json:"off"`       // judges that are left out
	Samples  int      `json:"k"`         // 0: each judge's own
	MaxItems int      `json:"max_items"` // 0: each judge's own
	Size     int      `json:"size"`      // of the human sample
	By       string   `json:"by"`        // the criterion whose verdicts stratify it; empty for a random one
}

var picks = store.Table[Picks]{Name: "picks"}

const (
	picksKey    = "last"
	defaultSize = 50
)

// Overview is where a study's judges stand.
type Overview struct {
	Standing
	Picks   Picks
	List    []Listed
	Judged  []string // the criteria that have verdicts
	Round   record.Round
	History []report.Block
}

// Listed is one judge.
type Listed struct {
	Name, Model string
	Imported    bool
	Work        string // how far its run has come
	Calibration string
	Trouble     error // why it cannot be run
}

// Overview counts calls as the picks that are kept would have them.
func (d Desk) Overview() (*Overview, error) {
	panel, err := judge.Open(d.Actor)
	if err != nil {
		return nil, err
	}
	o := &Overview{Picks: Picks{Size: defaultSize}}
	if o.Standing, err = StandingOf(d.Actor); err != nil {
		return nil, err
	}
	config, err := Load(d.Actor.Study.Dir)
	if err != nil {
		return nil, err
	}
	used, err := panel.Verdicts.InUse()
	err = cmp.Or(err, panel.Verdicts.View(func(tx *store.Tx) error {
		kept, found, err := picks.Get(tx, picksKey)
		if found {
			o.Picks = kept
		}
		return err
	}))
	if rounds := panel.Ledger.Rounds; len(rounds) > 0 {
		o.Round = rounds[len(rounds)-1]
	}
	o.History = config.Blocks(d.Actor.Study.Now())
	for _, j := range panel.Settings.Judges {
		o.List = append(o.List, listed(panel, config, j, o.Picks))
	}
	imported := map[string][]record.JudgeVersion{}
	for _, v := range used {
		if !slices.Contains(o.Judged, v.Criterion) {
			o.Judged = append(o.Judged, v.Criterion)
		}
		if v.Version == record.Imported && panel.Settings.Judge(v.Judge) == nil {
			if imported[v.Judge] = append(imported[v.Judge], v); len(imported[v.Judge]) == 1 {
				o.List = append(o.List, Listed{Name: v.Judge, Imported: true, Work: "imported"})
			}
			o.List[len(o.List)-1].Calibration = config.gates(imported[v.Judge])
		}
	}
	return o, err
}

func listed(panel *judge.Panel, config *Config, j settings.Judge, p Picks) Listed {
	l := Listed{Name: j.Name, Model: j.Model, Work: "not run"}
	plan, err := panel.Plan(judge.Options{Judges: []string{j.Name}, Samples: p.Samples, MaxItems: p.MaxItems})
	if l.Trouble = cmp.Or(err, judge.Ready(&j)); err != nil {
		return l
	}
	if calls := plan.Progress(); calls.Reused > 0 {
		l.Work = fmt.Sprintf("%s of %s", report.Thousands(calls.Reused), report.Count(calls.Reused+calls.Total, "call"))
	}
	var versions []record.JudgeVersion
	for _, job := range plan.Jobs {
		versions = append(versions, job.Version)
	}
	l.Calibration = config.gates(versions)
	return l
}

// gates sums up the calibrations of one judge's versions.
func (c *Config) gates(versions []record.JudgeVersion) string {
	var current []*Entry
	passed := 0
	for i := range versions {
		if e := c.Find(&versions[i]); e != nil && e.Version != versions[i].Version {
			return "changed since calibration"
		} else if e != nil {
			if current = append(current, e); e.Passed {
				passed++
			}
		}
	}
	switch len(current) {
	case 0:
		return ""
	case 1:
		return report.MarkOf(current[0].Gate) + " gate " + string(current[0].Gate)
	}
	return fmt.Sprintf("passes %d of %d gates", passed, len(current))
}

// open keeps the picks, and turns them into options for these judges.
func (d Desk) open(p Picks, names []string) (*judge.Panel, judge.Options, error) {
	o := judge.Options{Judges: names, Samples: p.Samples, MaxItems: p.MaxItems}
	if len(names) == 0 {
		return nil, o, problem.New("no judge is picked").Fix("pick one with space")
	}
	panel, err := judge.Open(d.Actor)
	if err = cmp.Or(err, o.Check()); err != nil {
		return nil, o, err
	}
	return panel, o, d.keep(p)
}

func (d Desk) keep(p Picks) error {
	return verdicts.For(d.Actor).Update(func(tx *store.Tx) error { return picks.Put(tx, picksKey, p) })
}

// Run plans a run of these judges, on what is missing or, if fresh, on everything.
func (d Desk) Run(p Picks, judges []string, fresh bool) (*judge.Plan, error) {
	panel, o, err := d.open(p, judges)
	if o.Fresh = fresh; err != nil {
		return nil, err
	}
	return panel.Plan(o)
}

// Calibrate plans a calibration of these judges. Call finish once the plan has run.
func (d Desk) Calibrate(p Picks, judges []string) (plan *judge.Plan, finish func() ([]report.Block, error), err error) {
	panel, o, err := d.open(p, judges)
	if err != nil {
		return nil, nil, err
	}
	c, err := Begin(panel, o, false)
	if err != nil {
		return nil, nil, err
	}
	return c.Plan, func() ([]report.Block, error) {
		outcome, err := c.Finish(d.Labels)
		if err != nil {
			return nil, err
		}
		return append(outcome.Blocks(), report.Footnote(Written)), nil
	}, nil
}

// Draw opens a round of judged items for people to label.
func (d Desk) Draw(p Picks) error {
	plan := rounds.Plan{Size: p.Size}
	if p.By != "" {
		plan.By = rounds.ByJudge + ":" + p.By
	}
	all, err := verdicts.For(d.Actor).Current(verdicts.ValuesOnly)
	if err != nil {
		return err
	}
	if len(all) > 0 {
		plan.Among = func(h *record.Head) bool {
			return slices.ContainsFunc(all, func(s record.Series) bool { return s.Find(h.No) != nil })
		}
	}
	if _, err := rounds.New(d.Actor, plan); err != nil {
		return err
	}
	return d.keep(p)
}
