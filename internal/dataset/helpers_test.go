package dataset

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
)

func save(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// contents is all that files hold, with each label as "item/rater/criterion=value" and "!" before a verdict.
type contents struct {
	items  []*record.Item
	labels []string
}

func tryRead(options Options, paths ...string) (got contents, err error) {
	files, err := OpenAll(paths, options, nil)
	if err != nil {
		return got, err
	}
	defer CloseAll(files)
	for _, f := range files {
		err := f.Read(Sink{
			Item: func(item *record.Item, _ int) error {
				got.items = append(got.items, item)
				return nil
			},
			Label: func(l *Label) error {
				text := fmt.Sprintf("%s/%s/%s=%s", l.Item, l.Rater, l.Criterion, l.Value)
				if l.Judge {
					text = "!" + text
				}
				got.labels = append(got.labels, text)
				return nil
			},
		})
		if err != nil {
			return got, err
		}
	}
	return got, nil
}

func read(t testing.TB, options Options, paths ...string) contents {
	t.Helper()
	got, err := tryRead(options, paths...)
	if err != nil {
		t.Fatalf("%v\n%s", err, problem.Remedy(err))
	}
	return got
}

func wantLabels(t *testing.T, got contents, want string) {
	t.Helper()
	if !slices.Equal(got.labels, strings.Fields(want)) {
		t.Errorf("labels are %q, want %s", got.labels, want)
	}
}

// wantFault checks that the error and its remedy hold each of the phrases.
func wantFault(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", phrases)
	}
	if problem.Remedy(err) == "" {
		t.Errorf("%v has no remedy", err)
	}
	for _, phrase := range phrases {
		if text := err.Error() + "\n" + problem.Remedy(err); !strings.Contains(text, phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}
