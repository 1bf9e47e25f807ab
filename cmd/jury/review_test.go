package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

const disputed = `1,ana,intent,3,
1,ben,intent,4,
2,ana,intent,1,ignores the question
2,ben,intent,5,HIDDEN-model-7b nails it
3,ana,intent,2,
3,ben,intent,2,
`

func TestAReviewGoesWidestFirstAndItsCausesAddUp(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 3, disputed)
	term := w.terminal("review", "--as", "ana")
	if queue := term.Wait("2 open"); !regexp.MustCompile(`(?s)#2 .*4 levels apart.*#1 .*1 level apart`).MatchString(queue) {
		t.Errorf("the queue is not widest first:\n%s", queue)
	}
	term.Press("enter")
	term.Wait("Reply 2.", "ignores the question", "[model] nails it", "Off topic.")
	term.Press("c")
	enterLine(term, "so which \x1b[2Jis it?")
	term.Wait("Comments", "ana so which")
	term.Press("s", "4", "1")
	term.Wait("ana settled on 4 (rubric unclear)")
	term.Press("enter")
	term.Wait("Reply 1.")
	term.Press("d", "right", "right", "enter")
	term.Wait("agreed to differ (item")
	term.Press("enter")
	term.Wait("Every case is decided")
	term.Press("f")
	term.Wait("rubric unclear  1 and 5", "item ambiguous", "Define 1 and 5 more sharply")
	w.expect(w.exported("consensus", "item", "value"), "1 3.5", "2 4", "3 2")

	term.Press("enter", "enter")
	term.Wait("Reply 2.", "ana so which")
	term.Press("u")
	term.Wait("Reopened")
	w.expect(w.exported("consensus", "item", "value"), "1 3.5", "2 3", "3 2")
	w.never(term, "HIDDEN")
}

func TestAReviewIsFilteredAndTakesInFlags(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 3, disputed+"1,cy,intent,3,\n2,cy,intent,3,\n")
	labeling := w.terminal("label", "--as", "cy")
	labeling.Wait("Reply 3.")
	labeling.Press("f", "2")
	labeling.Wait("All done")

	term := w.terminal("review", "--as", "ana", "--show", "flagged")
	if queue := term.Wait("#3", "⚑ flagged"); strings.Contains(queue, "#2") {
		t.Errorf("an item without a flag is listed:\n%s", queue)
	}
	term.Press("s")
	term.Wait("show decided", "No case passes")
	term.Press("s", "r")
	term.Wait("show all", "rater ana", "#1", "#2", "#3")
	w.terminal("review", "--as", "ana", "--rater", "nobody").Wait("No case passes")
}

func TestAChangeOfMindInReviewLeavesTheBlindLabel(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 3, disputed)
	term := w.terminal("review", "--as", "ana")
	term.Wait("2 open")
	term.Press("enter", "a", "5")
	term.Wait("1 → 5", "now agree")
	w.expect(w.exported("labels", "item", "rater", "value", "blind")[2:5], "2 ana 1 true", "2 ana 5 false", "2 ben 5 true")
}

func TestTwoReviewersWhoDecideDifferentlyAreInConflict(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 3, disputed)
	ana, ben := w.terminal("review", "--as", "ana"), w.terminal("review", "--as", "ben")
	ana.Wait("2 open")
	ben.Wait("2 open")
	ben.Press("enter")
	ben.Wait("Reply 2.")
	ana.Press("enter", "s", "2", "enter")
	ana.Wait("✓ settled")
	ben.Press("s", "5", "enter")
	ben.Wait("conflict", "ana settled on 2", "ben settled on 5")
	w.expect(w.exported("consensus", "item", "value")[1:2], "2 3")
	ben.Press("s", "4", "enter") // knowing of both
	ben.Wait("✓ settled")
	w.expect(w.exported("consensus", "item", "value")[1:2], "2 4")
}

func TestAReviewHoldsBackWhatTheReviewerHasYetToLabel(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 3, disputed+"1,cy,intent,3,\n")
	server := w.serve()
	w.run("round", "open-results")
	remote := w.visit(server, "cy", "v")
	remote.Wait("1 open", "until you have labeled them: 1")
	remote.Press("U", "enter")
	remote.Wait("Reply 1.")
	w.never(remote, "#2", "Reply 2.", "unblind", "HIDDEN")

	local := w.terminal("review", "--as", "lee")
	local.Wait("0 open", "until you have labeled them: 2")
	local.Press("U")
	local.Wait("2 open")
}

func TestEveryTypeIsReviewedAndSettled(t *testing.T) {
	t.Parallel()
	for _, c := range everyType {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			labels := fmt.Sprintf("1,ana,q,%s,\n1,ben,q,%s,\n", c.first.cell(), c.second.cell())
			w := newWorkshop(t, "criteria: [{id: q, "+c.criterion+"}]", 1, labels)
			term := w.terminal("review", "--as", "ana")
			term.Wait("1 open")
			term.Press("enter")
			term.Wait(c.first.shown, c.second.shown)
			if c.name == "span" {
				term.Press("t", "s", "enter") // starts from the spans on show
			} else {
				term.Press("s")
				c.first.give(term)
			}
			term.Press("3")
			term.Wait("✓ settled")
			w.expect(w.exported("consensus", "value"), c.first.stored)

			term.Press("x", "1")
			if c.name == "range" {
				term.Press("enter")
			}
			term.Wait("Why is it an example")
			enterLine(term, "A clear case.")
			term.Wait("Written to the rubric")
			if !strings.Contains(w.rubric(), "A clear case.") {
				t.Errorf("the rubric lacks the example:\n%s", w.rubric())
			}
		})
	}
}

func TestAPreferenceIsReviewedByTheSidesShownAndStoredByItsOwn(t *testing.T) {
	t.Parallel()
	const items = 12
	var labels strings.Builder
	for n := 1; n <= items; n++ {
		fmt.Fprintf(&labels, "%d,ana,q,a,\n%[1]d,ben,q,tie,\n", n)
	}
	w := newWorkshop(t, "criteria: [{id: q, type: preference}]", items, labels.String())
	term := w.terminal("review", "--as", "ana")
	term.Wait("12 open")
	sides := map[string]bool{}
	for n := 1; n <= items; n++ {
		term.Press("enter")
		shown := term.Wait(fmt.Sprintf("Reply %d. Apple", n), fmt.Sprintf("Reply %d. Berry", n), "● open")
		apple, key := "A", "1"
		if strings.Index(shown, "Berry") < strings.Index(shown, "Apple") {
			apple, key = "B", "2"
		}
		sides[apple] = true
		term.Wait("ana  " + apple)
		term.Press("s", key, "enter")
		term.Wait("settled on " + apple)
	}
	if got := w.exported("consensus", "value"); strings.Join(got, "") != strings.Repeat("a", items) || len(sides) != 2 {
		t.Errorf("with response a on the sides %v, the settled values are %v", sides, got)
	}
}

func TestARaterProposesAndALeadApplies(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 3, disputed)
	ben := w.visit(w.serve(), "ben", "v")
	ben.Wait("2 open")
	ben.Press("enter", "x", "5")
	enterLine(ben, "Nothing is missing.")
	ben.Wait("Proposed")
	ben.Press("w", "3")
	ben.Wait("The definition of 3", "Reword Some help.")
	enterLine(ben, "Helps: a key part is missing.")
	ben.Wait("Proposed")
	ben.Press("w", "w")
	enterLine(ben, "Is it nice?")
	ben.Wait("Proposed")
	if w.rubric() != workshopRubric {
		t.Fatalf("a rater changed the rubric:\n%s", w.rubric())
	}

	ana := w.terminal("review", "--as", "ana")
	ana.Wait("2 open")
	ana.Press("p")
	ana.Wait("ben proposes a new example of intent 5", "Reply 2.", "1/3")
	ana.Press("a", "a", "enter") // the second press must not apply one unread
	ana.Wait("- Some help.", "+ Helps: a key part is missing.")
	ana.Press("a", "enter")
	ana.Wait("+ Is it nice?")
	ana.Press("d", "enter")
	ana.Wait("No proposal is waiting")

	want := strings.Replace(workshopRubric, "Some help.", `"Helps: a key part is missing."`, 1) + `        examples:
          - prompt: Question 2?
            response: Reply 2. I am [model]. चाय is tea.
            why: Nothing is missing.
`
	w.expect([]string{w.rubric()}, want)

	labeling := w.terminal("label", "--as", "cy")
	for done := range 3 {
		labeling.Wait(fmt.Sprintf("%d/3", done))
		labeling.Press(fmt.Sprint(done + 1))
	}
	labeling.Wait("All done")
	w.expect(w.exported("labels", "rater", "item", "blind")[6:], "cy 1 true", "cy 2 false", "cy 3 true")
}

// BenchmarkReview works on 100,000 items with three labels each, from the key to the screen.
func BenchmarkReview(b *testing.B) {
	const items = 100_000
	var labels strings.Builder
	for n := 1; n <= items; n++ {
		fmt.Fprintf(&labels, "%d,ana,intent,%d,\n%[1]d,ben,intent,%[3]d,\n%[1]d,cy,intent,3,\n", n, 1+n%5, 1+n/5%5)
	}
	w := newWorkshop(b, workshopRubric, items, labels.String())
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			term := w.terminal("review", "--as", "ana")
			term.Wait("widest first")
			term.Kill()
		}
	})
	b.Run("next-case", func(b *testing.B) {
		term := w.terminal("review", "--as", "ana")
		term.Wait("widest first")
		for place := 1; b.Loop(); place++ {
			term.Type("\r")
			term.Wait(fmt.Sprintf(" %d/", place))
		}
	})
}
