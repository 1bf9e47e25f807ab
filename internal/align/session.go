// Package align tunes one judge's prompt against human labels. Tuning sees half of the prompts,
// and the figure to report comes from the other half.
package align

import (
	"cmp"
	"slices"

	"github.com/jury/jury/internal/judge"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/verdicts"
)

// Subject is a judge and one of its criteria.
type Subject struct {
	Judge, Criterion string
	Labeled          int // items
}

// Subjects lists what can be tuned, which is at least one thing unless there is an error.
func Subjects(panel *judge.Panel, o judge.Options) (subjects []Subject, err error) {
	judges, err := panel.Judges(o.Judges...)
	if err != nil {
		return nil, err
	}
	labeled := panel.Labeled()
	for _, j := range judges {
		j.MaxItems = 0
		questions, err := panel.Questions(j, o.Criteria...)
		if err != nil {
			return nil, err
		}
		jobs, err := panel.Jobs(questions, labeled)
		if err != nil {
			return nil, err
		}
		for _, job := range jobs {
			subjects = append(subjects, Subject{j.Name, job.Criterion.ID, len(job.Items)})
		}
	}
	if subjects == nil {
		return nil, judge.ErrNoLabels()
	}
	return subjects, nil
}

// Session is the tuning of one Subject, against the labels as they stood when it opened. Calls come one at a time.
type Session struct {
	panel   *judge.Panel
	options judge.Options
	judge   settings.Judge // as study.yaml has it
	key     record.JudgeVersion
	figures *report.Criterion
	sight   record.Sight
	last    *Version // the newest, as of the last State

	tuning, heldOut []record.ItemNo // that have a consensus, ascending
}

// Open starts a session, or goes on with the versions of an earlier one.
func Open(actor *study.Actor, o judge.Options, subject Subject) (*Session, error) {
	panel, err := judge.Open(actor)
	if err != nil {
		return nil, err
	}
	judges, err := panel.Judges(subject.Judge)
	if err != nil {
		return nil, err
	}
	s := &Session{
		panel: panel, options: o, judge: o.Apply(judges[0]),
		key: record.JudgeVersion{Judge: subject.Judge, Criterion: subject.Criterion},
	}
	q, err := s.question(s.inUse())
	if err != nil {
		return nil, err
	}
	data := report.FromLedger("", panel.Ledger)
	data.Mask = panel.Dealer.Masker.Mask
	r, err := report.Build(data, report.Options{Settings: *panel.Settings, Sight: record.Sight{HideModels: true}})
	if err != nil {
		return nil, err
	}
	var halves [2][]record.Slot
	for a := range r.Answers() {
		if h := panel.Ledger.Item(a.No); a.Criterion != subject.Criterion || a.Value.IsZero() || !q.Covers(h) {
			continue
		} else if h.HeldOut() {
			halves[1] = append(halves[1], h.Slot())
		} else {
			halves[0] = append(halves[0], h.Slot())
		}
	}
	s.figures, s.tuning, s.heldOut = r.Criterion(subject.Criterion), s.within(halves[0]), s.within(halves[1])
	if len(s.tuning) == 0 || len(s.heldOut) == 0 {
		return nil, problem.New("too few items have a consensus on %s to tune on some and hold others out", subject.Criterion).
			Fix("label more items, from several prompts")
	}
	if s.sight, err = panel.Actor.Sight(); err != nil {
		return nil, err
	}
	for _, e := range panel.Ledger.Exposures { // there is no blindness left to lose on these
		if s.sight.Holds(e.Item) && record.RaterKey(e.Rater) == record.RaterKey(actor.Name) {
			s.sight.Held[e.Item] = false
		}
	}
	return s, nil
}

// within keeps to max_items, with the same items for every version.
func (s *Session) within(slots []record.Slot) (items []record.ItemNo) {
	for _, slot := range queue.Sample(slots, cmp.Or(s.judge.MaxItems, len(slots)), 1) {
		items = append(items, slot.Item)
	}
	slices.Sort(items)
	return items
}

func (s *Session) question(d Draft) (*judge.Question, error) {
	j := s.judge
	j.Prompt, j.Examples = d.Prompt, d.Examples
	questions, err := s.panel.Questions(j, s.key.Criterion)
	if err != nil {
		return nil, err
	} else if len(questions) == 0 {
		return nil, problem.New("judge %s is no longer asked about %s", j.Name, s.key.Criterion)
	}
	return questions[0], nil
}

// Plan lists the calls that a version lacks, on the tuning part or on the one held out. Reports take no notice of them.
func (s *Session) Plan(v *Version, heldOut bool) (*judge.Plan, error) {
	items := s.tuning
	if heldOut {
		items = s.heldOut
	}
	job := &judge.Job{Question: v.question, Trial: true}
	job.Items = slices.DeleteFunc(slices.Clone(items), func(no record.ItemNo) bool { return slices.Contains(v.question.Examples, no) })
	plan := s.panel.NewPlan(s.options.RetryFailed)
	return plan, plan.Add(job)
}

func (s *Session) assess(q *judge.Question, items []record.ItemNo) (*report.Judge, record.Series, error) {
	series, err := s.panel.Stored(q)
	series.Verdicts = slices.DeleteFunc(series.Verdicts, func(v record.Verdict) bool {
		_, among := slices.BinarySearch(items, v.Item)
		return !among || slices.Contains(q.Examples, v.Item)
	})
	return s.figures.Assess(&series, func(record.ItemNo) bool { return true }), series, err
}

// Consult gives a version's figure on the labels that are held out, and counts the look. Run its Plan first.
func (s *Session) Consult(v *Version) ([]report.Block, error) {
	j, _, err := s.assess(v.question, s.heldOut)
	if err != nil {
		return nil, err
	}
	agreement := j.Gate.Agreement
	looks, err := s.panel.Verdicts.Consult(&v.question.Version, report.MarkOf(j.Gate.Outcome)+" "+report.Plain.Value(agreement.Estimate))
	if err != nil {
		return nil, err
	}
	var blocks []report.Block
	if doubt := s.figures.Doubt(); doubt != nil {
		blocks = append(blocks, *doubt)
	}
	figures := report.Sentences{report.Capital(agreement.Statistic) + " " + report.Plain.Full(agreement.Estimate) + ", on " + report.Count(j.Items, "held-out item") + "."}
	if mae := j.Gate.MAE; mae != nil {
		figures = append(figures, report.Capital(mae.Statistic)+" "+report.Plain.Full(mae.Estimate)+".")
	}
	return append(blocks, j.Verdict(), append(figures, j.Caveats()...), report.Footnote(
		"This is the figure to report. The held-out labels have now been consulted "+report.Count(len(looks), "time")+
			". Each look that guides a change makes it a little too kind; new labels restore it.")), nil
}

func (s *Session) beginTuning() error { return s.panel.Verdicts.BeginTuning(&s.key) }

func lastFigure(looks []verdicts.Consultation, version string) (figure string) {
	for _, look := range looks {
		if look.Version == version {
			figure = cmp.Or(look.Figure, figure)
		}
	}
	return figure
}
