package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/llm"
	"github.com/jury/jury/internal/record"
)

// Progress is how far a plan has come.
type Progress struct {
	Tally
	Jobs    []JobProgress
	Elapsed time.Duration
	// Waiting is why a call is being tried again, until the next one finishes.
	Waiting string
}

// Tally counts calls. Done includes Failed, and Total leaves out Reused.
type Tally struct {
	Total, Done, Failed int
	Reused              int // finished in earlier runs
	Usage               llm.Usage
}

// JobProgress is how far one job has come.
type JobProgress struct {
	Judge, Criterion string
	Tally
	Failures []Failures
}

// Failures counts the calls that failed for one reason.
type Failures struct {
	Why    record.Failure
	Calls  int
	Detail string // of the first
}

// Left guesses the time to the end, or is 0 if it is too early to say.
func (p Progress) Left() time.Duration {
	if p.Done == 0 {
		return 0
	}
	return p.Elapsed / time.Duration(p.Done) * time.Duration(p.Total-p.Done)
}

type meter struct {
	mu      sync.Mutex
	jobs    []JobProgress
	index   map[*Job]int
	started time.Time
	waiting string
}

// Progress may be called at any time, from any goroutine.
func (p *Plan) Progress() (now Progress) {
	m := &p.meter
	m.mu.Lock()
	defer m.mu.Unlock()
	now.Jobs, now.Waiting = slices.Clone(m.jobs), m.waiting
	for i, job := range now.Jobs {
		now.Jobs[i].Failures = slices.Clone(job.Failures)
		now.Total, now.Done, now.Failed, now.Reused = now.Total+job.Total, now.Done+job.Done, now.Failed+job.Failed, now.Reused+job.Reused
		now.Usage.Add(job.Usage)
	}
	now.Elapsed = time.Since(cmp.Or(m.started, time.Now()))
	return now
}

func (m *meter) change(fn func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	fn()
}

func (m *meter) add(job *Job) {
	m.change(func() {
		if m.index == nil {
			m.index = map[*Job]int{}
		}
		tally := Tally{Total: job.Calls(), Reused: len(job.Items)*job.Slots() - job.Calls()}
		m.index[job], m.jobs = len(m.jobs), append(m.jobs, JobProgress{Judge: job.Judge.Name, Criterion: job.Criterion.ID, Tally: tally})
	})
}

func (m *meter) count(job *Job, sample *record.Sample, usage llm.Usage) {
	m.change(func() {
		j := &m.jobs[m.index[job]]
		j.Usage.Add(usage)
		if j.Done, m.waiting = j.Done+1, ""; sample.Failure == "" {
			return
		}
		at := slices.IndexFunc(j.Failures, func(f Failures) bool { return f.Why == sample.Failure })
		if at < 0 {
			at, j.Failures = len(j.Failures), append(j.Failures, Failures{Why: sample.Failure, Detail: sample.Detail})
		}
		j.Failures[at].Calls++
		j.Failed++
	})
}

// String is one line on a run that is under way.
func (p Progress) String() string {
	parts := []string{fmt.Sprintf("%d/%d calls", p.Done, p.Total)}
	if p.Failed > 0 {
		parts = append(parts, fmt.Sprintf("%d failed", p.Failed))
	}
	if tokens := p.Usage.Input + p.Usage.Output; tokens > 0 {
		parts = append(parts, dataset.Count(tokens, "token"))
	}
	if left := p.Left().Round(time.Second); p.Waiting != "" {
		parts = append(parts, "trying again: "+p.Waiting)
	} else if left > 0 {
		parts = append(parts, left.String()+" left")
	}
	return strings.Join(parts, " · ")
}

// Lines say how a run went. They show no verdict, so whoever reads them stays blind.
func (p Progress) Lines() (lines []string) {
	for _, job := range p.Jobs {
		lines = append(lines, fmt.Sprintf("%s on %s: %s", job.Judge, job.Criterion, job.Tally))
		for _, f := range job.Failures {
			lines = append(lines, fmt.Sprintf("  %d %s%s", f.Calls, f.Why, f.advice()))
		}
	}
	if len(p.Jobs) > 1 && p.Done > 0 {
		lines = append(lines, "In all: "+p.Tally.String())
	}
	return lines
}

func (t Tally) String() string {
	text := dataset.Count(t.Done, "call")
	if t.Done < t.Total {
		text = fmt.Sprintf("%d of %s", t.Done, dataset.Count(t.Total, "call"))
	}
	if t.Failed > 0 {
		text += fmt.Sprintf(", %d failed", t.Failed)
	}
	if t.Reused > 0 {
		text += fmt.Sprintf(", %d finished before", t.Reused)
	}
	if t.Usage.Input+t.Usage.Output > 0 {
		text += fmt.Sprintf("; %s in, %s out", dataset.Count(t.Usage.Input, "token"), dataset.Count(t.Usage.Output, "token"))
	}
	if t.Usage.Unknown > 0 {
		text += fmt.Sprintf("; no token count for %d", t.Usage.Unknown)
	}
	if t.Usage.Cost > 0 {
		text += fmt.Sprintf("; cost %.4f", t.Usage.Cost)
	}
	return text
}

func (f Failures) advice() string {
	switch f.Why {
	case record.FailedUnreachable, record.FailedRejected:
		return " (" + f.Detail + "); the next run asks again"
	case record.FailedTooLong:
		return " for the model's context; raise context_length or lower max_tokens, then add --retry-failed"
	case record.FailedCut:
		return "; raise max_tokens, then add --retry-failed"
	}
	return "; jury export verdicts has the raw replies"
}
