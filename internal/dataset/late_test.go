package dataset

import (
	"fmt"
	"strings"
	"testing"
)

// records repeats a JSON record past the rows that fields are first picked from, and then adds the last.
func records(each, last string) string {
	var lines strings.Builder
	for n := range 150 {
		fmt.Fprintf(&lines, each+"\n", n)
	}
	return lines.String() + last + "\n"
}

func TestAnItemsFieldMayFirstAppearLate(t *testing.T) {
	const plain = `{"id":"i%d","prompt":"p","response":"r"}`
	last := func(record string) string {
		item := read(t, Options{}, save(t, "items.jsonl", records(plain, record))).items[150]
		return fmt.Sprint(item.Responses, item.Models, item.Context, item.Meta)
	}
	for record, want := range map[string]string{
		`{"id":"z","prompt":"p","response":"r","model":"m","context":"c","topic":"t"}`: "[r] [m]c[{topic t}]",
		`{"id":"z","prompt":"p","response_a":"x","response_b":"y"}`:                    "[x y] [][]",
	} {
		if got := last(record); got != want {
			t.Errorf("%s gives %s, want %s", record, got, want)
		}
	}
}

func TestALateFieldThatWouldChangeEarlierRecordsIsNamed(t *testing.T) {
	for late, content := range map[string]string{
		"response": records(`{"id":"i%d","prompt":"p","output":"r"}`, `{"id":"z","prompt":"p","output":"r","response":"other"}`),
		"rater":    records(`{"item":"i%d","criterion":"q","value":1}`, `{"item":"i0","criterion":"q","value":2,"rater":"bob"}`),
	} {
		_, err := tryRead(Options{Want: map[string]Kind{"response": Items, "rater": Labels}[late]}, save(t, "ana.jsonl", content))
		if err == nil || !strings.Contains(err.Error(), ":151") || !strings.Contains(err.Error(), "first with "+late) {
			t.Errorf("a late %s gives %v", late, err)
		}
	}
}

func TestACrowdsRatersMayFirstAppearLate(t *testing.T) {
	path := save(t, "crowd.jsonl", records(`{"item":"i%d","rater0":1,"rater1%[1]d":2}`, ""))
	if labels := read(t, Options{}, path).labels; len(labels) != 300 {
		t.Errorf("%d labels", len(labels))
	}
}

func TestALabelsFieldMayFirstAppearLate(t *testing.T) {
	f, err := Open(save(t, "labels.jsonl", records(`{"item":"i%d","rater":"ana","value":1}`, `{"item":"z","rater":"ana","value":1,"note":"why","left":"b"}`)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	var last Label
	if err := f.Labels(func(l *Label) error { last = *l; return nil }); err != nil || last.Note != "why" || !last.Swapped {
		t.Errorf("the last label is %+v, %v", last, err)
	}

	wide := save(t, "wide.jsonl", records(`{"item":"i%d","rater":"ana","tone":1}`, `{"item":"z","rater":"ana","tone":1,"facts":2}`))
	if labels := read(t, Options{Criteria: []string{"tone", "facts"}}, wide).labels; labels[len(labels)-1] != "z/ana/facts=2" {
		t.Errorf("the last label is %s", labels[len(labels)-1])
	}
}
