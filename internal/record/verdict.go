package record

import (
	"slices"
	"time"

	"github.com/jury/jury/rubrics"
)

// Series is the verdicts of one version of one judge on one criterion.
type Series struct {
	JudgeVersion
	Verdicts []Verdict // by ascending Item
}

// JudgeVersion is all that decides how a judge answers one criterion. Verdicts of different versions are never pooled.
type JudgeVersion struct {
	Number    int    `json:"number"` // in verdicts.db, from 1
	Judge     string `json:"judge"`
	Criterion string `json:"criterion"`
	// Version is a digest of the provider, model, temperature, prompt and criterion, or else Imported.
	Version string    `json:"version"`
	Rubric  int       `json:"rubric"` // the rubric's version when this one was first used
	Created time.Time `json:"created"`

	// These are unknown for imported verdicts.
	Provider    string   `json:"provider,omitempty"`
	Model       string   `json:"model,omitempty"`
	Temperature *float64 `json:"temperature,omitempty"` // nil: the provider's own
	Prompt      string   `json:"prompt,omitempty"`      // empty: built from the rubric

	// Tuned is set on a version that was written after someone studied the judge's misses.
	// Only items that are HeldOut then give a fair figure.
	Tuned bool `json:"tuned,omitempty"`
}

// Key is the same for every version of one judge on one criterion.
func (v *JudgeVersion) Key() string { return RaterKey(v.Judge) + "\x00" + RaterKey(v.Criterion) }

// HeldOut marks the half of the prompts that tuning a judge never shows. It depends on nothing
// but the prompt's text, so an item never changes sides.
func (h *Head) HeldOut() bool { return h.Prompt>>63 == 1 }

// Imported is the Version of verdicts that were given elsewhere.
const Imported = "imported"

// ConfidenceMeaningful is false at temperature 0, where samples repeat each other and vote shares say nothing.
func (v *JudgeVersion) ConfidenceMeaningful() bool { return v.Temperature == nil || *v.Temperature > 0 }

// Verdict is a judge's answer to one criterion on one item.
type Verdict struct {
	Item ItemNo
	// Pass counts from 0, and goes up when the judge is asked afresh.
	Pass    int
	Samples []Sample
}

// Sample is the outcome of one call: a value or a failure, never both.
type Sample struct {
	// Value is by the item's own sides. An imported score may lie between two levels.
	Value   rubrics.Value
	Failure Failure
	Order   Order
	// Slot numbers the calls of one verdict from 0. On a preference, 2n and 2n+1 are the two orders.
	Slot   int
	Served string // the model as the server named it
	Time   time.Time

	// Words is nil unless it was asked for, since it is nearly all of the bulk.
	*Words
}

// Words is what a judge wrote.
type Words struct {
	Rationale string
	Raw       string // the whole reply
	Detail    string // more about a failure
}

// Order is the order in which the responses of a preference were shown. The numbers are stored in studies.
type Order uint8

// The orders.
const (
	OrderUnknown Order = iota // imported, or not a preference
	AFirst
	BFirst
)

// Failure is why a sample has no value. The words are stored in studies, and shown.
type Failure string

// The failures.
const (
	FailedEmpty       Failure = "empty reply"
	FailedRefused     Failure = "refused"
	FailedCut         Failure = "reply cut short"
	FailedTooLong     Failure = "item too long"
	FailedNoVerdict   Failure = "no verdict"
	FailedConflicting Failure = "conflicting verdicts"
	FailedOffScale    Failure = "off the scale"
	FailedQuotation   Failure = "quotation not in the text"
	FailedRejected    Failure = "request rejected"
	FailedUnreachable Failure = "server unreachable"
)

// Answered is false where the question never reached the judge, so that the next run asks again.
func (f Failure) Answered() bool { return f != FailedRejected && f != FailedUnreachable }

// Find returns the verdict on an item, or nil.
func (s *Series) Find(item ItemNo) *Verdict {
	at, found := slices.BinarySearchFunc(s.Verdicts, item, func(v Verdict, no ItemNo) int { return int(v.Item) - int(no) })
	if !found {
		return nil
	}
	return &s.Verdicts[at]
}

// Served lists the models that the server said it used, in the order met.
func (s *Series) Served() []string {
	var names []string
	for i := range s.Verdicts {
		for _, sample := range s.Verdicts[i].Samples {
			if sample.Served != "" && !slices.Contains(names, sample.Served) {
				names = append(names, sample.Served)
			}
		}
	}
	return names
}

// Values lists the values of the samples that did not fail.
func (v *Verdict) Values() []rubrics.Value {
	values := make([]rubrics.Value, 0, len(v.Samples))
	for i := range v.Samples {
		if v.Samples[i].Failure == "" {
			values = append(values, v.Samples[i].Value)
		}
	}
	return values
}

// Vote is how the samples of a verdict fell. If all failed, it is zero: no value and no confidence.
type Vote struct {
	// Value is the most frequent one; of several such, the first that was given.
	Value rubrics.Value
	Tied  bool // another value has as many votes
	Votes int
	Valid int // samples that did not fail
}

// Share is the part of the valid samples that gave Value.
func (v Vote) Share() float64 { return float64(v.Votes) / float64(max(v.Valid, 1)) }

// Vote finds the modal value.
func (v *Verdict) Vote() Vote {
	values := v.Values()
	vote := Vote{Valid: len(values)}
	for i, value := range values {
		if slices.Contains(values[:i], value) {
			continue
		}
		votes := 0
		for _, other := range values[i:] {
			if other == value {
				votes++
			}
		}
		if votes > vote.Votes {
			vote.Value, vote.Votes, vote.Tied = value, votes, false
		} else if votes == vote.Votes {
			vote.Tied = true
		}
	}
	return vote
}

// Mean is the mean of the valid samples, if they are numbers.
func (v *Verdict) Mean() (mean float64, ok bool) {
	count := 0
	for i := range v.Samples {
		if x, isNumber := v.Samples[i].Value.Number(); isNumber {
			mean += x
			count++
		}
	}
	return mean / float64(max(count, 1)), count > 0
}

// Speaker picks the sample whose words best explain a value: the first that gave it, else the first that did not fail.
func (v *Verdict) Speaker(value rubrics.Value) *Sample {
	at := slices.IndexFunc(v.Samples, func(s Sample) bool { return s.Value == value })
	if at < 0 {
		at = slices.IndexFunc(v.Samples, func(s Sample) bool { return s.Failure == "" })
	}
	return &v.Samples[max(at, 0)]
}
