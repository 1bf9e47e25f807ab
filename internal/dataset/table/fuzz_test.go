package table

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// The CSV parser agrees with encoding/csv wherever that accepts the text.
func FuzzCSV(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "\"a\"\"\n\",b", "a,\n,\n", "\"\"", "\"a\" ,b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got [][]string
		err := newCSVParser(&window{text: text, ended: true}, ',').each(func(_ int, cells []string) error {
			got = append(got, slices.Clone(cells))
			return nil
		})
		reference := csv.NewReader(strings.NewReader(text))
		reference.FieldsPerRecord = -1
		want, refused := reference.ReadAll()
		if refused != nil || strings.ContainsAny(text, "\r'") || len(text) >= MaxColumns {
			return
		}
		if got, want = slices.DeleteFunc(got, isEmpty), slices.DeleteFunc(want, isEmpty); err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}

// The JSON scanner takes a valid value whole, and returns nothing that is invalid.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`{"a":["\\",NaN]}`, `"\""`, `12`, `[[],{}]`, `}`, `{"a":1,}`, `-Infinity`, `"` + strings.Repeat(`a\n\\\"\/\t`, 8) + `\\"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.Trim(text, " \t\r\n")
		got, err := (&window{text: text, ended: true}).value()
		if err == nil && !json.Valid([]byte(got)) {
			t.Errorf("returned %q", got)
		}
		var want string
		if err == nil && utf8.ValidString(got) && !strings.Contains(got, `\u`) && json.Unmarshal([]byte(got), &want) == nil && parse(got).Str != want {
			t.Errorf("%s reads as %q", got, parse(got).Str)
		}
		if json.Valid([]byte(text)) && utf8.ValidString(text) && len(text) < MaxDepth && got != text {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
