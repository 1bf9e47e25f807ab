package pack

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/rubrics"
)

// fixture is a half-done pack in format 1. Raters hold such files, so it must never be written again.
const fixture = "testdata/format1.pack"

func TestAFormat1PackOpens(t *testing.T) {
	path := copyOf(t, fixture)
	d := deskOf(path)
	turn := must(d.Turn())
	if turn.Progress != (blind.Progress{Done: 2, Skipped: 1, Total: 3}) || turn.Note != "rude" || !turn.Flagged ||
		turn.Answers[1] != rubrics.Option("other") || turn.Criteria[turn.Open()].ID != "tone" {
		t.Fatalf("the rater's place reads %+v", turn)
	}
	if turn = say(d, "tone", "curt", "claims", "[]", "trust", "40"); turn.Stage != blind.Finished {
		t.Errorf("after the last card, the stage is %v", turn.Stage)
	}
	r := reviewOf(path)
	c := must(r.Case(must(r.Agenda()).Entries[0].CaseKey))
	if c.Standing != blind.Settled || c.Consensus != rubrics.Option(rubrics.Tie) || len(c.Opinions) != 2 || c.Comments[0].Text != "Both will do." || c.Mine[0] != c.Consensus {
		t.Errorf("the case reads %+v", c)
	}
}

func TestAnyDamageIsRefused(t *testing.T) {
	whole, path := must(os.ReadFile(fixture)), filepath.Join(t.TempDir(), "damaged")
	check := func(what string, at int, content []byte) {
		ok(t, os.WriteFile(path, content, 0o666))
		if _, err := Open(path); err == nil {
			t.Fatalf("a pack %s at byte %d opens", what, at)
		}
	}
	for at := 0; at < len(whole); at += 1 + at/100 {
		changed := bytes.Clone(whole)
		changed[at] ^= 1 << (at % 8)
		check("changed", at, changed)
		check("cut", at, whole[:at])
	}
	lastLine := bytes.LastIndexByte(whole[:len(whole)-1], '\n') + 1
	check("cut between entries", lastLine, whole[:lastLine])

	for words, content := range map[string][]byte{
		"line endings": bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n")),
		"newer jury":   bytes.Replace(whole, []byte("pack 1"), []byte("pack 2"), 1),
	} {
		ok(t, os.WriteFile(path, content, 0o666))
		_, err := Open(path)
		refusedWith(t, err, words)
	}
}

func TestACrashInMidSaveLosesOnlyThatSave(t *testing.T) {
	path := copyOf(t, fixture)
	before := must(os.ReadFile(path))
	say(deskOf(path), "tone", "curt|vague")
	tail := must(os.ReadFile(path))[len(before):]
	for _, written := range []int{1, len(tail) / 2, len(tail)} {
		ok(t, os.WriteFile(path, append(bytes.Clone(before), tail[:written]...), 0o666))
		say(deskOf(path), "tone", "")
		if got := must(deskOf(path).Turn()).Answers[2]; got != rubrics.Set() {
			t.Errorf("with %d bytes of a lost save, the next reads %v", written, got)
		}
	}
}

func TestAFailedSaveChangesNothing(t *testing.T) {
	path := copyOf(t, fixture)
	d, other := deskOf(path), deskOf(path)
	ok(t, os.Rename(path, path+".away"))
	_, err := d.Skip()
	refusedWith(t, err, "cannot save")
	ok(t, os.Rename(path+".away", path))
	if turn := say(d, "tone", "curt"); turn.Skipped {
		t.Error("the failed skip took effect")
	}
	_, err = other.Skip()
	refusedWith(t, err, "another window")
}

// FuzzRecords gets past the checksums, to all that reads the records.
func FuzzRecords(f *testing.F) {
	records, _, err := readRecords(fixture)
	ok(f, err)
	for at, record := range records {
		f.Add(uint8(at), record)
	}
	path := filepath.Join(f.TempDir(), "fuzzed")
	f.Fuzz(func(t *testing.T, at uint8, record []byte) {
		all := make([]any, len(records))
		for i := range all {
			all[i] = json.RawMessage(records[i])
		}
		all[int(at)%len(all)] = json.RawMessage(record)
		var content bytes.Buffer
		if writeRecords(&content, all) != nil {
			return
		}
		ok(t, os.WriteFile(path, content.Bytes(), 0o666))
		file, err := Open(path)
		if err != nil {
			refusedWith(t, err, "damaged")
			return
		}
		if d, err := file.Desk(); err == nil {
			for range file.Slots {
				if turn, err := d.Move(blind.Back); err == nil && len(turn.Answers) != len(turn.Criteria) {
					t.Errorf("a turn has %d answers to %d criteria", len(turn.Answers), len(turn.Criteria))
				}
			}
		}
		if r, err := file.Review(); err == nil {
			for _, e := range must(r.Agenda()).Entries {
				c := must(r.Case(e.CaseKey))
				c.Criterion()
			}
		}
	})
}
