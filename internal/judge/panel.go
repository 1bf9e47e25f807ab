package judge

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/llm"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// Panel is a study's judges, its ledger and its verdicts at one moment, in the hands of a lead.
type Panel struct {
	Actor    *study.Actor
	Verdicts *verdicts.DB
	Ledger   *record.Ledger
	Settings *settings.Settings
	// Dealer makes the cards that judges see, which are those that raters see.
	Dealer blind.Dealer
}

// Open reads the study as it stands. It refuses anyone but a lead.
func Open(actor *study.Actor) (*Panel, error) {
	if err := actor.RequireLead(); err != nil {
		return nil, err
	}
	s := actor.Study
	if err := s.Reload(); err != nil {
		return nil, err
	}
	ledger, err := s.Ledger()
	if err != nil {
		return nil, err
	}
	p := &Panel{Actor: actor, Verdicts: verdicts.For(actor), Ledger: ledger, Settings: s.Settings()}
	return p, actor.View(func(tx *store.Tx) (err error) {
		p.Dealer, err = s.Dealer(tx)
		return err
	})
}

func (p *Panel) fault(format string, args ...any) *problem.Error {
	return problem.New(format, args...).At(filepath.Join(p.Actor.Study.Dir, study.SettingsFile), 0)
}

// Judges finds judges of study.yaml by name, or with no names gives all of them.
func (p *Panel) Judges(names ...string) ([]settings.Judge, error) {
	all := p.Settings.Judges
	if len(all) == 0 {
		return nil, p.fault("names no judge").Fix("add one, as in:\n    judges:\n      - {name: local, provider: ollama, model: \"llama3.1:8b\"}")
	}
	var known []string
	for _, j := range all {
		known = append(known, j.Name)
	}
	for _, name := range names {
		if p.Settings.Judge(name) == nil {
			return nil, p.fault("has no judge named %q", name).Fix("its judges are %s", strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(j settings.Judge) bool { return !Named(names, j.Name) }), nil
}

// Named reports whether name is among names, in any letter case. No names stand for all.
func Named(names []string, name string) bool {
	return len(names) == 0 || slices.ContainsFunc(names, func(n string) bool { return record.RaterKey(n) == record.RaterKey(name) })
}

// CheckCriteria refuses an id that the rubric lacks.
func (p *Panel) CheckCriteria(ids []string) error {
	rubric := p.Ledger.Rubric()
	for _, id := range ids {
		if rubric.Criterion(id) == nil {
			return problem.New("the rubric has no criterion %q", id).Fix("its criteria are %s", strings.Join(rubric.IDs(), ", "))
		}
	}
	return nil
}

// Questions lists what a judge is asked, in the rubric's order, narrowed to these criteria if any are named.
func (p *Panel) Questions(j settings.Judge, criteria ...string) ([]*Question, error) {
	if err := p.CheckCriteria(criteria); err != nil {
		return nil, err
	}
	named := slices.Clone(j.Criteria)
	for _, e := range j.Examples {
		named = append(named, e.Criterion)
	}
	if err := p.CheckCriteria(named); err != nil {
		return nil, p.fault("judge %s: %w", j.Name, err)
	}
	rubric := p.Ledger.Rubric()
	var questions []*Question
	for i := range rubric.Criteria {
		c := &rubric.Criteria[i]
		if !Named(j.Criteria, c.ID) || !Named(criteria, c.ID) {
			continue
		}
		examples, err := p.examples(j, c)
		if err != nil {
			return nil, err
		}
		q := newQuestion(j, rubric, c, p.Dealer.Show, examples)
		q.Version.Rubric = len(p.Ledger.Rubrics)
		questions = append(questions, q)
	}
	return questions, nil
}

func (p *Panel) examples(j settings.Judge, c *rubrics.Criterion) (examples []worked, err error) {
	for _, e := range j.Examples {
		if !strings.EqualFold(e.Criterion, c.ID) {
			continue
		}
		at := slices.IndexFunc(p.Ledger.Items, func(h record.Head) bool { return h.ID == e.Item })
		value, err := c.Parse(e.Value)
		if at < 0 || err != nil || len(p.Ledger.Items[at].Lengths) != c.Responses() || !value.Fits(p.Ledger.Items[at].Lengths[0]) {
			return nil, p.fault("judge %s: the example %q cannot be used", j.Name, e.Item).
				Fix("it takes the id of an item of this study, and a value that is %s", c.Accepts())
		}
		items, err := p.Items([]record.ItemNo{p.Ledger.Items[at].No})
		if err != nil {
			return nil, err
		}
		card := p.Dealer.Card(&items[0], false)
		examples = append(examples, worked{items[0].No, card, card.Hidden.ToShown(value), e.Why})
	}
	return examples, nil
}

// ErrNoLabels says that there is nothing to check judges against.
func ErrNoLabels() error {
	return problem.New("nobody has labeled an item that these judges are asked about").
		Fix("label some with jury label, or add labels with: jury import labels FILE")
}

// Labeled returns a test for whether people have answered a question about an item, under its present levels.
func (p *Panel) Labeled() func(*Question, *record.Head) bool {
	type asked struct {
		criterion string
		version   int
	}
	items, comparable := map[string][]bool{}, map[asked][]bool{}
	for _, now := range p.Ledger.Rubric().Criteria {
		items[now.ID] = make([]bool, len(p.Ledger.Items)+1)
		for i, rubric := range p.Ledger.Rubrics {
			if then := rubric.Criterion(now.ID); then != nil && now.Comparable(then) {
				comparable[asked{then.ID, i + 1}] = items[now.ID]
			}
		}
	}
	for _, label := range p.Ledger.Labels {
		if labeled := comparable[asked{label.Criterion, label.Version}]; labeled != nil && label.Purpose == record.Work {
			labeled[label.Item] = true
		}
	}
	return func(q *Question, h *record.Head) bool { return items[q.Criterion.ID][h.No] }
}

// Items reads a few items in one short transaction.
func (p *Panel) Items(numbers []record.ItemNo) ([]record.Item, error) {
	items := make([]record.Item, len(numbers))
	return items, p.Actor.View(func(tx *store.Tx) (err error) {
		for i := 0; err == nil && i < len(numbers); i++ {
			items[i], err = tx.Item(numbers[i])
		}
		return err
	})
}

func endpoint(j *settings.Judge) (llm.Endpoint, error) {
	var unset string
	address := os.Expand(j.BaseURL, func(name string) string {
		if os.Getenv(name) == "" {
			unset = name
		}
		return os.Getenv(name)
	})
	if unset != "" {
		return llm.Endpoint{}, problem.New("the variable %s, which base_url uses, is not set", unset).Fix("set it: export %s=...", unset)
	}
	return llm.Resolve(j.Provider, address, j.KeyVariable(), os.Getenv)
}

// Ready says why a judge cannot be called, such as a missing key, or returns nil. It contacts nobody.
func Ready(j *settings.Judge) error {
	_, err := endpoint(j)
	return err
}
