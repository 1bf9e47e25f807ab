// Package review is the screen that walks through disagreements and flagged items, in a study or a pack.
package review

import (
	"github.com/jury/jury/internal/blind"
)

// Source is what the screen reviews. Calls come one at a time. Each change is on disk when it
// returns nil, and gives the case as it then stands.
type Source interface {
	Agenda() (blind.Agenda, error)
	// Case records the reviewer's exposure before it returns.
	Case(blind.CaseKey) (blind.Case, error)
	Comment(key blind.CaseKey, text string) (blind.Case, error)
	Decide(blind.CaseKey, blind.Decision) (blind.Case, error)
	// Reopen withdraws the decision on a case.
	Reopen(blind.CaseKey) (blind.Case, error)
	// Relabel changes the reviewer's own answers. It is offered only where Case.Mine is set.
	Relabel(blind.CaseKey, blind.Vote) (blind.Case, error)
}

// Reviser is a Source that also takes changes to the rubric.
type Reviser interface {
	// Suggest reports whether the change was applied at once, as a lead's is.
	Suggest(blind.CaseKey, blind.Suggestion) (applied bool, err error)
}
