package align

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jury/jury/internal/judge"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/revise"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// Draft is what tuning changes of a judge.
type Draft struct {
	Prompt   string             `json:"prompt"` // empty: the default one
	Examples []settings.Example `json:"examples"`
	From     int                `json:"from"` // the version that it was made from, or 0
}

func (d Draft) same(other Draft) bool {
	return d.Prompt == other.Prompt && slices.Equal(d.Examples, other.Examples)
}

// Text is the prompt, as it is edited.
func (d Draft) Text() string { return cmp.Or(d.Prompt, judge.DefaultPrompt) }

var drafts = store.Table[[]Draft]{Name: "drafts"} // by JudgeVersion.Key

// Version is a draft, and how it does on the tuning part.
type Version struct {
	Draft
	Number  int  // from 1
	InUse   bool // study.yaml has it
	Missing int  // calls
	Figures *report.Judge
	// Misses are the widest first, and then the items on which every sample failed.
	Misses  []record.ItemNo
	HeldOut string // its figure when last consulted

	question *judge.Question
	missed   map[record.ItemNo]bool // for each item with an answer
}

// Ran reports whether the judge has answered under this version.
func (v *Version) Ran() bool { return len(v.missed) > 0 }

// Changes lists the items that this version gets right and the other did not, and the reverse.
func (v *Version) Changes(other *Version) (fixed, broke []record.ItemNo) {
	among := func(wrong, right *Version) []record.ItemNo {
		return slices.DeleteFunc(slices.Clone(wrong.Misses), func(no record.ItemNo) bool {
			missed, answered := right.missed[no]
			return missed || !answered
		})
	}
	return among(other, v), among(v, other)
}

// State is a session at one moment.
type State struct {
	Judge           string
	Criterion       *rubrics.Criterion
	Tuning, HeldOut int // items
	Consulted       int
	Doubt           *report.Verdict // nil unless the raters disagree among themselves
	Versions        []*Version
}

func (s *Session) inUse() Draft {
	return Draft{Prompt: s.judge.Prompt, Examples: slices.DeleteFunc(slices.Clone(s.judge.Examples), func(e settings.Example) bool {
		return !strings.EqualFold(e.Criterion, s.key.Criterion)
	})}
}

// changeDrafts adds study.yaml's own draft if it is new, since the file may have been edited by hand.
func (s *Session) changeDrafts(change func([]Draft) []Draft) (all []Draft, err error) {
	err = s.panel.Verdicts.Update(func(tx *store.Tx) error {
		if all, _, err = drafts.Get(tx, s.key.Key()); err != nil {
			return err
		}
		if now := s.inUse(); !slices.ContainsFunc(all, now.same) {
			now.From = len(all)
			all = append(all, now)
		}
		all = change(all)
		return drafts.Put(tx, s.key.Key(), all)
	})
	return all, err
}

// State reads every version. It shows no verdict.
func (s *Session) State() (*State, error) {
	all, err := s.changeDrafts(slices.Clip)
	if err != nil {
		return nil, err
	}
	looks, err := s.panel.Verdicts.Consultations(&s.key)
	if err != nil {
		return nil, err
	}
	state := &State{
		Judge: s.key.Judge, Criterion: s.figures.Criterion, Tuning: len(s.tuning), HeldOut: len(s.heldOut),
		Consulted: len(looks), Doubt: s.figures.Doubt(),
	}
	for i, draft := range all {
		v := &Version{Draft: draft, Number: i + 1, InUse: draft.same(s.inUse())}
		if err := s.measure(v); err != nil {
			return nil, err
		}
		v.HeldOut, state.Versions = lastFigure(looks, v.question.Version.Version), append(state.Versions, v)
		s.last = v
	}
	return state, nil
}

func (s *Session) measure(v *Version) (err error) {
	if v.question, err = s.question(v.Draft); err != nil {
		return err
	}
	plan, err := s.Plan(v, false)
	if err != nil {
		return err
	}
	figures, series, err := s.assess(v.question, s.tuning)
	v.Missing, v.Figures, v.missed = plan.Progress().Total, figures, map[record.ItemNo]bool{}
	compared := figures.Compared()
	slices.SortStableFunc(compared, func(a, b report.Comparison) int { return cmp.Compare(b.Gap, a.Gap) })
	for _, one := range compared {
		if v.missed[one.No] = one.Miss; one.Miss {
			v.Misses = append(v.Misses, one.No)
		}
	}
	for _, verdict := range series.Verdicts {
		if len(verdict.Values()) == 0 && verdict.Samples[0].Failure.Answered() {
			v.missed[verdict.Item], v.Misses = true, append(v.Misses, verdict.Item)
		}
	}
	return err
}

// revise returns the number of the version that holds a change to v. Changes gather in one version until that is run.
func (s *Session) revise(v *Version, change func(*Draft)) (number int, err error) {
	if err := s.beginTuning(); err != nil {
		return 0, err
	}
	next, waiting := s.startOf(v)
	next.Examples = slices.Clone(next.Examples)
	change(&next)
	_, err = s.changeDrafts(func(all []Draft) []Draft {
		if len(all) == waiting {
			all = all[:len(all)-1]
		}
		if number = 1 + slices.IndexFunc(all, next.same); number == 0 {
			all, number = append(all, next), len(all)+1
		}
		return all
	})
	if err == nil {
		_, err = s.State()
	}
	return number, err
}

// startOf is the draft that a change to v is made to, and its number if it is one that waits to be run.
func (s *Session) startOf(v *Version) (d Draft, waiting int) {
	if last := s.last; !last.Ran() && !last.InUse && last.HeldOut == "" && (last.Number == v.Number || last.From == v.Number) {
		return last.Draft, last.Number
	}
	return Draft{v.Prompt, v.Examples, v.Number}, 0
}

// Prompt is the text that an edit of v starts from, with any changes that wait to be run.
func (s *Session) Prompt(v *Version) string {
	d, _ := s.startOf(v)
	return d.Text()
}

// SetPrompt makes a version with another prompt, and returns its number.
func (s *Session) SetPrompt(v *Version, prompt string) (int, error) {
	if prompt = strings.TrimSpace(prompt); prompt == judge.DefaultPrompt {
		prompt = ""
	}
	return s.revise(v, func(d *Draft) { d.Prompt = prompt })
}

// Adopt writes a version's prompt and examples into study.yaml.
func (s *Session) Adopt(v *Version) error {
	err := revise.Judge(s.panel.Actor, s.key.Judge, v.Prompt, s.key.Criterion, v.Examples)
	if err == nil {
		s.judge.Prompt, s.judge.Examples = v.Prompt, v.Examples
	}
	return err
}
