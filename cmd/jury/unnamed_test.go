package main

import (
	"strings"
	"testing"
)

func TestWhatALeadSeesBeforeGivingANameIsNotLabeledBlind(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 2, "1,ana,intent,1,\n1,ben,intent,5,\n2,ana,intent,3,\n2,ben,intent,3,\n")
	label := func(rater string) {
		term := w.terminal("label", "--as", rater)
		term.Wait("0/2")
		term.Press("4")
		term.Wait("1/2")
		term.Press("2")
		term.Wait("All done")
		quit(t, term)
	}
	report := w.terminal("report", "-o", "report.html") // it lists the one disagreement
	report.Wait("Wrote")
	if err := report.Exit(); err != nil {
		t.Fatal(err)
	}
	label("cy")
	label("di")
	w.expect(w.exported("labels", "blind", "item", "rater")[:2], "false 1 cy", "true 1 ana")
}

func TestALeadWithBlindWorkIsNotToldWhichModelTheRoundHolds(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 1, "")
	w.run("round", "new", "--where", "model=HIDDEN-model-7b")
	term := w.terminal("label", "--as", "ana")
	term.Wait("0/1")
	for _, format := range []string{"text", "json"} {
		if list := w.run("round", "list", "--format", format); strings.Contains(list, "HIDDEN") || !strings.Contains(list, "model=[hidden]") {
			t.Errorf("with blind work open:\n%s", list)
		}
	}
	term.Press("3")
	term.Wait("All done")
	if list := w.run("round", "list"); !strings.Contains(list, "model=HIDDEN-model-7b") {
		t.Errorf("with none open:\n%s", list)
	}
}
