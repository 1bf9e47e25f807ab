package judge

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/jury/jury/internal/llm"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// A run stops after so many calls in a row that brought no answer.
const (
	patienceAtFirst = 3
	patienceLater   = 20
)

// Run makes the plan's calls, and saves each as it finishes. If ctx ends or a judge cannot work,
// it stops with what is finished on disk. Judges on different servers work side by side.
func (p *Plan) Run(ctx context.Context) error {
	servers := map[string][]*Job{}
	endpoints := map[*Job]llm.Endpoint{}
	for _, job := range p.Jobs {
		var server string
		if job.Calls() > 0 {
			e, err := endpoint(&job.Judge)
			if err != nil {
				return fmt.Errorf("judge %s: %w", job.Judge.Name, err)
			}
			endpoints[job], server = e, e.Server()
		}
		servers[server] = append(servers[server], job)
	}
	lock := flock.New(filepath.Join(p.panel.Actor.Study.Dir, "judges.lock"), flock.SetPermissions(0o666))
	if mine, err := lock.TryLock(); err != nil {
		return err
	} else if !mine {
		return problem.New("this study's judges are already running").Fix("wait for that run to end, or stop it")
	}
	defer lock.Close()
	if err := p.begin(); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, jobs := range servers {
		group.Go(func() error {
			for _, job := range jobs {
				if err := p.runJob(ctx, job, endpoints[job]); err != nil {
					return fmt.Errorf("judge %s: %w", job.Judge.Name, err)
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// unfinished holds the versions whose last run did not reach its end, by judge and criterion.
var unfinished = store.Table[bool]{Name: "unfinished"}

// Unfinished reports whether a run of one of a study's judges is under way, or was interrupted.
func Unfinished(db *verdicts.DB, s *study.Study) (found bool, err error) {
	rubric, _ := s.Rubric()
	err = db.View(func(tx *store.Tx) error {
		keys, err := unfinished.Keys(tx, "")
		found = slices.ContainsFunc(keys, func(key string) bool {
			name, criterion, _ := strings.Cut(key, "\x00")
			j := s.Settings().Judge(name)
			return j != nil && Named(j.Criteria, criterion) && rubric.Criterion(criterion) != nil
		})
		return err
	})
	return found, err
}

func (p *Plan) begin() error {
	p.meter.change(func() { p.meter.started = time.Now() })
	return p.panel.Verdicts.Update(func(tx *store.Tx) error {
		for _, job := range p.Jobs {
			err := verdicts.Register(tx, &job.Version)
			if err == nil && job.fresh {
				err = floors.Put(tx, store.NumberKey(job.Version.Number), job.Pass)
			}
			if err == nil && !job.Trial && job.Calls() > 0 {
				err = unfinished.Put(tx, job.Version.Key(), true)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *Plan) runJob(ctx context.Context, job *Job, e llm.Endpoint) error {
	if err := p.dropUnasked(job); err != nil {
		return err
	}
	if job.Calls() > 0 {
		j := &job.Judge
		w := worker{plan: p, job: job, calling: semaphore.NewWeighted(int64(j.Concurrency)), client: llm.New(e, llm.Limits{
			Concurrency: j.Concurrency, Retries: *j.Retries, Timeout: time.Duration(j.Timeout * float64(time.Second)),
			OnRetry: func(why string) { p.meter.change(func() { p.meter.waiting = why }) },
		})}
		defer w.client.Close()
		if err := w.run(ctx); err != nil {
			return err
		}
	}
	if job.Trial {
		return nil
	}
	return p.panel.Verdicts.Update(func(tx *store.Tx) error {
		if err := unfinished.Delete(tx, job.Version.Key()); err != nil {
			return err
		}
		return verdicts.Use(tx, &job.Version)
	})
}

// dropUnasked follows a criterion's condition by the judge's own earlier verdicts, as a rater's questions
// follow their own answers. If the plan does not ask the judge the earlier question, every item is asked.
func (p *Plan) dropUnasked(job *Job) error {
	earlier := map[string]*record.Series{}
	for _, when := range job.Criterion.When {
		at := slices.IndexFunc(p.Jobs, func(j *Job) bool { return j.Judge.Name == job.Judge.Name && j.Criterion.ID == when.Criterion })
		if at < 0 {
			return nil
		}
		series, err := p.panel.Verdicts.Read(p.Jobs[at].Version, verdicts.ValuesOnly)
		if err != nil {
			return err
		}
		earlier[when.Criterion] = &series
	}
	job.calls = slices.DeleteFunc(job.calls, func(c call) bool {
		return !job.Criterion.Applies(func(id string) rubrics.Value {
			if verdict := earlier[id].Find(c.item); verdict != nil {
				return verdict.Vote().Value
			}
			return rubrics.Value{}
		})
	})
	p.meter.change(func() { p.meter.jobs[p.meter.index[job]].Total = job.Calls() })
	return nil
}

// worker makes the calls of one job.
type worker struct {
	plan     *Plan
	job      *Job
	client   *llm.Client
	calling  *semaphore.Weighted // a call gives up its place before its reply is saved, so a slow disk slows no call
	answered atomic.Bool
	silences atomic.Int32 // calls in a row with no answer
}

const callsPerRead = 256

// run makes one call at a time until one is answered, so that a wrong key or model costs one call.
func (w *worker) run(ctx context.Context) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(2*w.job.Judge.Concurrency + 1) // those calling, as many saving, and the one below
	group.Go(func() error {
		for calls := range slices.Chunk(w.job.calls, callsPerRead) {
			var numbers []record.ItemNo
			for _, c := range calls {
				numbers = append(numbers, c.item)
			}
			numbers = slices.Compact(numbers)
			items, err := w.plan.load(w.job, numbers)
			for i := 0; err == nil && i < len(calls); i++ {
				item := &items[slices.Index(numbers, calls[i].item)]
				if err = w.calling.Acquire(running, 1); err == nil && w.answered.Load() {
					group.Go(func() error { return w.ask(running, calls[i], item) })
				} else if err == nil {
					err = w.ask(running, calls[i], item)
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}

func (w *worker) ask(ctx context.Context, c call, item *record.Item) error {
	job := w.job
	card := w.plan.panel.Dealer.Card(item, job.order(c.slot) == record.BFirst)
	reply, err := w.client.Ask(ctx, job.Request(card))
	if err != nil {
		return err
	}
	if len(job.Served) > 0 && reply.Served != "" && !slices.Contains(job.Served, reply.Served) {
		return problem.New("the server now answers as %s, and the calibration was made for another model (%s)", reply.Served, strings.Join(job.Served, ", ")).
			Fix("run: jury judge calibrate")
	}
	w.calling.Release(1)
	sample := job.sample(reply, card, c.slot)
	sample.Time = w.plan.panel.Actor.Study.Now()
	answered := sample.Failure.Answered()
	first := answered && !w.answered.Swap(true)
	err = w.plan.panel.Verdicts.Update(func(tx *store.Tx) error {
		if first && !job.Trial {
			if err := verdicts.Use(tx, &job.Version); err != nil {
				return err
			}
		}
		return tx.PutSample(store.Place{Series: job.Version.Number, Item: c.item, Pass: c.pass}, &sample)
	})
	if err != nil {
		return err
	}
	if w.plan.meter.count(job, &sample, reply.Usage); answered {
		w.silences.Store(0)
		return nil
	}
	return w.losePatience(&sample)
}

func (w *worker) losePatience(last *record.Sample) error {
	patience := patienceLater
	if !w.job.proven && !w.answered.Load() {
		patience = min(patienceAtFirst, w.job.Calls())
	}
	if int(w.silences.Add(1)) < patience {
		return nil
	}
	stop := problem.New("%s, call after call: %s", last.Failure, last.Detail)
	if last.Failure == record.FailedRejected {
		return stop.Fix("check the judge in study.yaml; a server without structured output needs structured: false, and some models take no temperature")
	}
	return stop.Fix("run again when the server is well, or lower concurrency; finished calls are kept")
}
