package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jury/jury/internal/llm"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/store"
)

// Options narrow a run, or override study.yaml for it. The zero Options runs all that is missing.
type Options struct {
	Judges, Criteria               []string
	Samples, MaxItems, Concurrency int
	// Fresh asks again where there are verdicts already. The old ones are kept.
	Fresh bool
	// RetryFailed asks again where the judge's own reply failed.
	RetryFailed bool
}

// Apply returns a judge with the overrides in place.
func (o Options) Apply(j settings.Judge) settings.Judge {
	j.Samples, j.MaxItems, j.Concurrency = cmp.Or(o.Samples, j.Samples), cmp.Or(o.MaxItems, j.MaxItems), cmp.Or(o.Concurrency, j.Concurrency)
	return j
}

// Check refuses numbers that are out of bounds.
func (o Options) Check() error {
	if o.Samples < 0 || o.Samples > settings.MaxSamples || o.MaxItems < 0 || o.Concurrency < 0 || o.Concurrency > settings.MaxConcurrency {
		return problem.New("k goes from 1 to %d, concurrency from 1 to %d, and a number of items from 1", settings.MaxSamples, settings.MaxConcurrency)
	}
	return nil
}

// Job is one question, put to some items.
type Job struct {
	*Question
	Items []record.ItemNo
	// Pass is the oldest pass whose samples still count. Older ones are asked again.
	Pass int
	// Trial keeps the version out of reports.
	Trial bool
	// Served, unless empty, lists the models that may answer. Any other stops the run.
	Served []string
	// Load reads items. It is nil for those of the study.
	Load func([]record.ItemNo) ([]record.Item, error)

	calls  []call
	proven bool // the judge has answered this question before
	fresh  bool // Pass becomes the version's floor
}

type call struct {
	item       record.ItemNo
	pass, slot int
}

// Calls is the number of calls that are missing. If the criterion has a condition, fewer may be made.
func (j *Job) Calls() int { return len(j.calls) }

// Plan is the calls that are missing, and how far they have come.
type Plan struct {
	Jobs     []*Job
	Warnings []string

	panel       *Panel
	retryFailed bool
	meter       meter
}

// floors holds, for each version that was run afresh, the pass that began then. It lets such a run resume.
var floors = store.Table[int]{Name: "floors"}

// NewPlan starts an empty plan.
func (p *Panel) NewPlan(retryFailed bool) *Plan { return &Plan{panel: p, retryFailed: retryFailed} }

// Plan works out the calls of a run. It writes nothing and contacts nobody.
func (p *Panel) Plan(o Options) (*Plan, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	judges, err := p.Judges(o.Judges...)
	if err != nil {
		return nil, err
	}
	plan := p.NewPlan(o.RetryFailed)
	for _, j := range judges {
		questions, err := p.Questions(o.Apply(j), o.Criteria...)
		if err != nil {
			return nil, err
		}
		jobs, err := p.Jobs(questions, func(*Question, *record.Head) bool { return true })
		if err != nil {
			return nil, err
		}
		if len(jobs) == 0 {
			plan.Warn("judge %s has nothing to judge: no item fits its criteria and its where", j.Name)
		}
		for _, job := range jobs {
			if job.fresh = o.Fresh; o.Fresh {
				job.Pass, err = p.NextPass(job.Question)
			}
			if err = cmp.Or(err, plan.Add(job)); err != nil {
				return nil, err
			}
		}
	}
	return plan, nil
}

// Jobs gives each question of one judge the items that it covers and that keep accepts, within max_items.
func (p *Panel) Jobs(questions []*Question, keep func(*Question, *record.Head) bool) ([]*Job, error) {
	var jobs []*Job
	for _, q := range questions {
		job := &Job{Question: q}
		for i := range p.Ledger.Items {
			if h := &p.Ledger.Items[i]; q.Covers(h) && !p.Ledger.Excluded(h.No) && !slices.Contains(q.Examples, h.No) && keep(q, h) {
				job.Items = append(job.Items, h.No)
			}
		}
		if len(job.Items) > 0 {
			jobs = append(jobs, job)
		}
	}
	if len(jobs) == 0 || jobs[0].Judge.MaxItems == 0 {
		return jobs, nil
	}
	chosen, err := p.choose(jobs)
	for _, job := range jobs {
		job.Items = slices.DeleteFunc(job.Items, func(no record.ItemNo) bool { return !chosen[no] })
	}
	return slices.DeleteFunc(jobs, func(j *Job) bool { return len(j.Items) == 0 }), err
}

// choose picks max_items items: first those already judged, so that resuming costs nothing extra, then those
// that people have labeled or will come to first, so that the two overlap, and then others at random.
func (p *Panel) choose(jobs []*Job) (map[record.ItemNo]bool, error) {
	var ranked []record.ItemNo
	covered := make([]bool, len(p.Ledger.Items)+1)
	for _, job := range jobs {
		series, err := p.Stored(job.Question)
		if err != nil {
			return nil, err
		}
		for _, v := range series.Verdicts {
			ranked = append(ranked, v.Item)
		}
		for _, no := range job.Items {
			covered[no] = true
		}
	}
	var labeled, all []record.Slot
	for _, label := range p.Ledger.Labels {
		labeled = append(labeled, p.Ledger.Item(label.Item).Slot())
	}
	for i := range p.Ledger.Items {
		all = append(all, p.Ledger.Items[i].Slot())
	}
	var order []record.Slot
	err := p.Actor.View(func(tx *store.Tx) error {
		round, err := tx.LatestRound()
		if err == nil && round.Open() {
			order, err = tx.Order(round)
		}
		return err
	})
	for _, slot := range slices.Concat(queue.Sample(labeled, len(labeled), 1), order, queue.Sample(all, len(all), 1)) {
		ranked = append(ranked, slot.Item)
	}
	chosen := map[record.ItemNo]bool{}
	for _, no := range ranked {
		if int(no) < len(covered) && covered[no] && len(chosen) < jobs[0].Judge.MaxItems {
			chosen[no] = true
		}
	}
	return chosen, err
}

// Stored reads the verdicts given so far to a question, and fills in its version from the database if it is there.
func (p *Panel) Stored(q *Question) (record.Series, error) {
	all, err := p.Verdicts.Versions()
	at := slices.IndexFunc(all, func(v record.JudgeVersion) bool { return verdicts.Same(&v, &q.Version) })
	if at < 0 {
		return record.Series{JudgeVersion: q.Version}, err
	}
	q.Version = all[at]
	return p.Verdicts.Read(q.Version, verdicts.ValuesOnly)
}

// NextPass is a pass in which no item has been judged yet.
func (p *Panel) NextPass(q *Question) (pass int, err error) {
	series, err := p.Stored(q)
	for _, v := range series.Verdicts {
		pass = max(pass, v.Pass+1)
	}
	return pass, err
}

// Add takes a job into the plan, less the calls that are already finished.
func (p *Plan) Add(job *Job) error {
	series, err := p.panel.Stored(job.Question)
	if err != nil {
		return err
	}
	err = p.panel.Verdicts.View(func(tx *store.Tx) error {
		floor, _, err := floors.Get(tx, store.NumberKey(job.Version.Number))
		job.Pass = max(job.Pass, floor)
		return err
	})
	job.proven = slices.ContainsFunc(series.Verdicts, func(v record.Verdict) bool {
		return slices.ContainsFunc(v.Samples, func(s record.Sample) bool { return s.Failure.Answered() })
	})
	var again []call // these go last, so that a few bad items cannot keep the rest from being judged
	for _, item := range job.Items {
		stored := series.Find(item)
		if stored == nil || stored.Pass < job.Pass {
			stored = &record.Verdict{Pass: job.Pass}
		}
		for slot := range job.Slots() {
			switch at := slices.IndexFunc(stored.Samples, func(s record.Sample) bool { return s.Slot == slot }); {
			case at < 0:
				job.calls = append(job.calls, call{item, stored.Pass, slot})
			case !stored.Samples[at].Failure.Answered(), p.retryFailed && stored.Samples[at].Failure != "":
				again = append(again, call{item, stored.Pass, slot})
			}
		}
	}
	job.calls, p.Jobs = append(job.calls, again...), append(p.Jobs, job)
	p.meter.add(job)
	if j := &job.Judge; j.Samples > 1 && !job.Version.ConfidenceMeaningful() {
		p.Warn("judge %s takes %d samples at temperature 0: they will repeat each other, and its confidence figures mean nothing", j.Name, j.Samples)
	}
	if unknown := job.prompt.unknown; len(unknown) > 0 {
		p.Warn("the prompt of judge %s holds %s, which is no placeholder and is sent as it is", job.Judge.Name, strings.Join(unknown, " "))
	}
	return err
}

// Warn adds to the warnings, unless this one is there.
func (p *Plan) Warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(p.Warnings, warning) {
		p.Warnings = append(p.Warnings, warning)
	}
}

func (p *Plan) load(job *Job, items []record.ItemNo) ([]record.Item, error) {
	if job.Load != nil {
		return job.Load(items)
	}
	return p.panel.Items(items)
}

// Preview is the first request of a job.
func (p *Plan) Preview(job *Job) (llm.Request, error) {
	items, err := p.load(job, job.Items[:1])
	if err != nil {
		return llm.Request{}, err
	}
	return job.Request(p.panel.Dealer.Card(&items[0], false)), nil
}
