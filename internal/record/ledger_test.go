package record_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

func TestWhichLabelIsBlindAndWhichIsCurrent(t *testing.T) {
	label := func(rater, value string) record.Event {
		return record.Event{Kind: record.KindLabel, Rater: rater, Value: rubrics.Option(value)}
	}
	with := func(e record.Event, change func(*record.Event)) record.Event { change(&e); return e }
	saw := record.Event{Kind: record.KindExposure, Rater: "ANA"}
	exclude := record.Event{Kind: record.KindExclusion, Topic: record.ExcludeRater, Target: "Ana"}
	undone := func(e *record.Event) { e.Undo = true }
	for name, c := range map[string]struct {
		log  []record.Event
		want string
	}{
		"a change of mind":       {[]record.Event{label("ana", "x"), label("Ana", "y")}, "ana y blind current"},
		"after an exposure":      {[]record.Event{label("ana", "x"), saw, label("ana", "y"), label("ana", "z")}, "ana x blind; ana z current"},
		"exposed from the start": {[]record.Event{saw, label("ANA", "x"), label("ben", "y")}, "ANA x current; ben y blind current"},
		"a worked example":       {[]record.Event{{Kind: record.KindExample}, label("ben", "x")}, "ben x current"},
		"imported": {
			[]record.Event{saw, with(label("ana", "x"), func(e *record.Event) { e.Source = record.FromImport })}, "ANA x blind current",
		},
		"withdrawn":  {[]record.Event{label("ana", "x"), with(label("ana", ""), undone)}, ""},
		"excluded":   {[]record.Event{label("ana", "x"), label("ben", "y"), exclude}, "ben y blind current"},
		"taken back": {[]record.Event{label("ana", "x"), exclude, with(exclude, undone)}, "ana x blind current"},
		"a repeat stands apart": {
			[]record.Event{label("ana", "x"), with(label("ana", "y"), func(e *record.Event) { e.Purpose = record.Repeat })},
			"ana x blind current; ana y blind current",
		},
	} {
		for i := range c.log {
			c.log[i].Seq, c.log[i].Item = record.Seq(i+1), 1
		}
		var got []string
		for _, l := range record.NewLedger(record.Snapshot{Items: []record.Head{{No: 1}}, Events: c.log}).Labels {
			words := map[bool]string{true: " blind"}[l.Blind] + map[bool]string{true: " current"}[l.Current]
			got = append(got, fmt.Sprint(l.Rater, " ", l.Value, words))
		}
		if got := strings.Join(got, "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
