package pack

import (
	"strings"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
)

// manifest is the study's own record of a pack: whose it is, and the way back from each handle.
// A merge believes this, never the file.
type manifest struct {
	ID      string    `json:"id"`
	Rater   string    `json:"rater"`
	Written time.Time `json:"written"`
	Round   int       `json:"round"`
	Version int       `json:"version"` // of the rubric

	Cards []cardOrigin `json:"cards,omitempty"`
	Cases []caseOrigin `json:"cases,omitempty"`
}

// origin is an item, and how it was shown.
type origin struct {
	Item    record.ItemNo `json:"item"`
	Swapped bool          `json:"swapped,omitempty"`
	Hidden  blind.Hidden  `json:"hidden,omitempty"`
}

type cardOrigin struct {
	origin
	Slot
	// Print identifies the response's cell in a workbook, to tell when it has been sorted away from its handle.
	Print uint32 `json:"print,omitempty"`
}

type caseOrigin struct {
	origin
	Key     blind.CaseKey `json:"key"` // in the pack
	Round   int           `json:"round"`
	Knew    record.Seq    `json:"knew"`
	Mine    bool          `json:"mine,omitempty"`
	MyRound int           `json:"my_round,omitempty"`
}

// Both are keyed by the pack's id.
var (
	manifests = store.Table[manifest]{Name: "packs"}
	journals  = store.Table[[]entry]{Name: "pack-entries"} // those merged so far, from every copy
)

// view rebuilds the responses as the pack showed them, whatever the study would mask by now.
// Their order does not matter: only a single response has offsets.
func (o *origin) view(tx *store.Tx) (*blind.View, error) {
	item, err := tx.Item(o.Item)
	if err != nil {
		return nil, err
	}
	if len(o.Hidden) > 0 {
		var shown strings.Builder
		original, from := []rune(item.Responses[0]), 0
		for _, gap := range o.Hidden {
			shown.WriteString(string(original[from:gap.Original.Start]) + blind.Placeholder)
			from = gap.Original.End
		}
		item.Responses[0] = shown.String() + string(original[from:])
	}
	return &blind.View{Card: blind.Card{Responses: item.Responses, Hidden: o.Hidden}, Swapped: o.Swapped}, nil
}

func findManifest(tx *store.Tx, path, id string) (manifest, error) {
	m, found, err := manifests.Get(tx, id)
	if err == nil && !found {
		err = problem.New("this pack is from another study").At(path, 0).Fix("merge it in the folder of the study that wrote it, or name that with -C DIR")
	}
	return m, err
}

func refuseRevoked(tx *store.Tx, path, rater string) error {
	invitation, _, err := study.Invitations.Get(tx, record.RaterKey(rater))
	if err == nil && invitation.Revoked {
		return problem.New("%s has been revoked", rater).At(path, 0).Fix("to let them take part again, run jury invite for them")
	}
	return err
}
