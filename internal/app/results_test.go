package app_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/termtest"
	"github.com/jury/jury/tui/results"
)

// ratedStudy has an item for each of ana's digits, of two models in turn. Cy has labeled only the first two.
func ratedStudy(t testing.TB, ana, ben string) *study.Study {
	items, labels := "id,prompt,response,model,topic\n", "item,rater,criterion,value,note\n"
	for i := range len(ana) {
		model := []string{"zephyr-9x", "quokka-2b"}[i%2]
		id := fmt.Sprintf("%s-%d", model, i+1)
		items += fmt.Sprintf("%s,Question %d?,Reply %d. I am %s. \x1b]0;title\a,%s,%s\n", id, i/2, i+1, model, model, []string{"sailing", "baking"}[i/2%2])
		labels += fmt.Sprintf("%s,ana,score,%c,\n%[1]s,ben,score,%[3]c,remark %[4]d on %[5]s\n", id, ana[i], ben[i], i+1, model)
		if i < 2 {
			labels += id + ",cy,score,3,\n"
		}
	}
	dir, paths := t.TempDir(), []string{}
	for name, content := range map[string]string{"items.csv": items, "labels.csv": labels} {
		paths = append(paths, filepath.Join(dir, name))
		if err := os.WriteFile(paths[len(paths)-1], []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	slices.Sort(paths)
	rubric := []byte("criteria: [{id: score, type: scale, range: 1..5}]")
	s, _, err := ingest.Create(t.Context(), filepath.Join(dir, "trial"), rubric, 0, &ingest.Source{Paths: paths})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

const anaRates, benRates = "425142534251", "425542434251"

// exposedItems lists what the log says that a rater has been shown. 0 is an unblinding.
func exposedItems(t *testing.T, s *study.Study, rater string) (items []record.ItemNo) {
	ledger, err := s.Ledger()
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range ledger.Exposures {
		if e.Rater == rater {
			items = append(items, e.Item)
		}
	}
	slices.Sort(items)
	return items
}

func TestResultsLeadFromAFigureToItsItems(t *testing.T) {
	t.Parallel()
	s := ratedStudy(t, anaRates, benRates)
	term := termtest.Show(t, app.Results(s.As("ana"), false), 80, 24)
	term.Wait("trial", "12 items, 3 raters", "not certain yet", "95% interval", "Discuss the one item")
	if seen := exposedItems(t, s, "ana"); seen != nil {
		t.Errorf("totals exposed ana to %v", seen)
	}
	term.Press("tab")
	term.Wait("Pairs of raters", "ana, ben")
	term.Press("enter")
	term.Wait("one rater said 1, another said 5", "quokka-2b-4", "ana 1, ben 5", "1 of 1")
	term.Press("enter")
	term.Wait("Question 1?", "Reply 4.", "remark 4", "topic: baking")
	if seen := exposedItems(t, s, "ana"); !slices.Equal(seen, []record.ItemNo{4}) {
		t.Errorf("ana saw item 4, and the log has %v", seen)
	}
	term.Press("esc")
	term.Wait("one rater said 1")
	term.Press("esc")
	term.Wait("Pairs of raters")
	term.Press("5")
	term.Wait("zephyr-9x comes first", "quokka-2b")
	term.Press("enter")
	term.Wait("zephyr-9x-1", "1 of 6")
	if strings.Contains(term.Raw(), "\x1b]0;title") {
		t.Error("a response's control sequence reached the terminal")
	}
}

func TestResultsAreFilteredAndReadAgain(t *testing.T) {
	t.Parallel()
	s := ratedStudy(t, anaRates, benRates)
	term := termtest.Show(t, app.Results(s.As(""), false), 100, 30)
	term.Wait("12 items")
	term.Press("f")
	term.Wait("topic=sailing")
	term.Type("bak")
	term.WaitGone("topic=sailing")
	term.Press("enter")
	term.Wait("topic=baking", "6 items, 2 raters")
	if _, _, err := s.As("").Exclude(record.ExcludeItem, "quokka-2b-4", "", false); err != nil {
		t.Fatal(err)
	}
	term.Press("r")
	term.Wait("topic=baking", "5 items, 1 exclusion")
	term.Press("m")
	term.Wait("Krippendorff's alpha, ordinal", "Gwet's AC2, quadratic", "ICC2")
}

func TestResultsKeepARaterBlindUntilTheyChooseOtherwise(t *testing.T) {
	t.Parallel()
	s := ratedStudy(t, anaRates, benRates)
	term := termtest.Show(t, app.Results(s.As("cy"), false), 120, 40)
	term.Wait("12 items (10 held back)")
	term.Press("3")
	term.Wait("2 items held back", "#1", "Reply 1. I am [model]", "remark 1 on [model]")
	term.Press("enter")
	term.Wait("1 of 2", "Prompt")
	term.Press("right")
	term.Wait("Reply 2.")
	term.Press("right", "esc")
	term.Wait("Disagreements")
	term.Press("4")
	term.Wait("vs rest")
	term.Press("enter")
	term.Wait("Same answer as the others")
	term.Press("esc")
	term.Wait("vs rest")
	term.Press("f")
	term.Wait("nothing to filter by")
	term.Press("esc")
	term.Wait("vs rest")
	term.Press("5", "U")
	term.Wait("Unblind cy?")
	term.Press("n")
	term.Wait("Models are held back")
	if leak := regexp.MustCompile(`zephyr|quokka|sailing|baking|trial|Reply [3-9]|remark [3-9]`).FindString(ansi.Strip(term.Raw())); leak != "" {
		t.Errorf("%q reached a rater with blind work open", leak)
	}
	if seen := exposedItems(t, s, "cy"); !slices.Equal(seen, []record.ItemNo{1, 2}) {
		t.Errorf("cy saw items 1 and 2, and the log has %v", seen)
	}

	term.Press("U", "y")
	term.Wait("zephyr-9x comes first")
	if seen := exposedItems(t, s, "cy"); !slices.Equal(seen, []record.ItemNo{0, 1, 2}) {
		t.Errorf("after cy unblinded, the log has %v", seen)
	}
}

func TestEveryResultsTabFitsAndNeedsNoColour(t *testing.T) {
	t.Parallel()
	term := termtest.Show(t, app.Results(ratedStudy(t, anaRates, benRates).As(""), false), 140, 40, "NO_COLOR=yes")
	for _, size := range [][2]int{{140, 40}, {80, 24}} {
		term.Resize(size[0], size[1])
		for i, texts := range [][]string{{"undecided", "2+ apart"}, {"matched"}, {"consensus", "Labels"}, {"leniency"}, {"95% interval", "quokka-2b"}} {
			term.Press(fmt.Sprint(i + 1))
			term.Until(fmt.Sprint(texts, size), func(screen string) bool {
				lines := strings.Split(screen, "\n")
				return len(lines) >= size[1] && strings.Contains(lines[size[1]-1], "q quit") &&
					!slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
			})
		}
	}
	if colour := regexp.MustCompile(`\x1b\[([0-9]+;)*[34][0-8](;[0-9]+)*m`).FindString(term.Raw()); colour != "" {
		t.Errorf("NO_COLOR is set, and the screen wrote %q", colour)
	}
}

func TestResultsThatCannotBeReadSayWhy(t *testing.T) {
	t.Parallel()
	read, broken := app.StudyLabels(ratedStudy(t, anaRates, benRates).As("")), make(chan error, 1)
	term := termtest.Show(t, results.New(func(unblind bool) (*report.Data, report.Options, error) {
		if len(broken) > 0 {
			return nil, report.Options{}, <-broken
		}
		return read(unblind)
	}, true), 80, 24)
	term.Wait("95% interval")
	broken <- errors.New("the disk has gone")
	term.Press("r")
	term.Wait("the disk has gone")
	term.Press("esc")
	term.Wait("95% interval")
}

func TestKeysWorkWhileResultsAreAddedUp(t *testing.T) {
	t.Parallel()
	term := termtest.Show(t, results.New(func(bool) (*report.Data, report.Options, error) {
		<-t.Context().Done()
		return nil, report.Options{}, t.Context().Err()
	}, true), 80, 24)
	term.Wait("Adding up the labels")
	term.Press("q")
	if err := term.Exit(); err != nil {
		t.Fatal(err)
	}
}

func TestPulse(t *testing.T) {
	t.Parallel()
	pulseOf := func(s *study.Study) report.Pulse {
		pulse, err := app.Pulse(s.As(""))
		if err != nil {
			t.Fatal(err)
		}
		return pulse
	}
	agreed, opposed := strings.Repeat("1245", 5), strings.Repeat("5142", 5)
	if pulse := pulseOf(ratedStudy(t, agreed[:19], opposed[:19])); pulse.Calibrate || pulse.Items != 19 {
		t.Errorf("19 items are too few to stop on, but: %v. %s", pulse, pulse.Advice())
	}
	if pulse := pulseOf(ratedStudy(t, agreed, agreed)); pulse.Calibrate {
		t.Errorf("raters agree, but: %s", pulse.Advice())
	}
	s := ratedStudy(t, agreed, opposed)
	if _, _, err := s.As("").Exclude(record.ExcludeRater, "cy", "", false); err != nil {
		t.Fatal(err)
	}
	ledger, err := s.Ledger()
	if err != nil {
		t.Fatal(err)
	}
	if pulse, whole := pulseOf(s), report.OfLedger(ledger, s.Settings()).Pulse(); !pulse.Calibrate || pulse.String() != whole.String() {
		t.Errorf("the pulse is %v (calibrate: %v), and the whole report has %v", pulse, pulse.Calibrate, whole)
	}
	// Only the latest items of a large study count: here, those on which raters have come to agree.
	pulse := pulseOf(ratedStudy(t, strings.Repeat(agreed, 150), strings.Repeat(opposed, 50)+strings.Repeat(agreed, 100)))
	if !pulse.Partial || pulse.Headline.Value != 1 {
		t.Errorf("the pulse of a large study is %v", pulse)
	}
}
