package export

import (
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// Labels writes a row for each label that counts, in the order of the log. A rater who
// changed an answer after seeing others' has two: the blind one, then the current one.
func (t Target) Labels(ledger *record.Ledger) (int, error) {
	columns := []string{"item", "rater", "criterion", "value", "note", "round", "rubric_version", "blind", "purpose", "seconds", "time"}
	if slices.Contains(responseColumns(ledger.Items), "response_a") {
		columns = append(columns, "left")
	}
	if slices.ContainsFunc(ledger.Labels, func(l record.Label) bool { return l.Target != "" }) {
		columns = append(columns, "practice_answer")
	}
	withdrawn := withdrawnLabels(ledger)
	if len(withdrawn) > 0 {
		columns = append(columns, "withdrawn")
	}
	draws := map[int]func(record.ItemNo) record.Draw{}
	for _, round := range ledger.Rounds {
		if !round.Fair() {
			draws[round.Number] = round.Draws()
		}
	}
	if len(draws) > 0 {
		columns = append(columns, "draw")
	}
	return t.write(append(columns, modelColumns(ledger.Items)...), func(cells row, add func() error) error {
		for _, label := range ledger.Labels {
			item := ledger.Item(label.Item)
			cells["item"], cells["rater"], cells["criterion"] = table.String(item.ID), table.String(label.Rater), table.String(criterionName(ledger, label))
			cells["practice_answer"] = table.Optional(label.Target)
			cells["value"], cells["note"] = valueCell(label.Value), table.Optional(label.Note)
			cells["round"], cells["rubric_version"] = number(label.Round), number(label.Version)
			cells["blind"], cells["purpose"] = table.JSON(strconv.FormatBool(label.Blind)), table.String(label.Purpose.String())
			cells["time"] = table.String(label.Time.UTC().Format(time.RFC3339))
			if label.Duration > 0 {
				cells["seconds"] = table.JSON(strconv.FormatFloat(float64(label.Duration.Milliseconds())/1000, 'f', -1, 64))
			}
			if withdrawn[label.Seq] {
				cells["withdrawn"] = table.JSON("true")
			}
			if drawOf := draws[label.Round]; drawOf != nil {
				draw, _ := json.Marshal(drawOf(label.Item)) // it holds only text and numbers
				cells["draw"] = table.JSON(string(draw))
			}
			if label.Swapped {
				cells["left"] = table.String(rubrics.B)
			} else if len(item.Lengths) == 2 && label.Source != record.FromImport {
				cells["left"] = table.String(rubrics.A)
			}
			cells.setModels(item.Models)
			if err := add(); err != nil {
				return err
			}
		}
		return nil
	})
}

// withdrawnLabels finds the blind labels whose question ceased to apply after discussion: no later row replaces them.
func withdrawnLabels(ledger *record.Ledger) map[record.Seq]bool {
	type asking struct {
		Answer
		round   int
		purpose record.Purpose
	}
	withdrawn, waiting := map[record.Seq]bool{}, map[asking]record.Seq{}
	for _, label := range ledger.Labels {
		if label.Blind && label.Current {
			continue
		}
		key := asking{Answer{Item: label.Item, Criterion: criterionName(ledger, label), Who: label.Rater}, label.Round, label.Purpose}
		if label.Current {
			delete(withdrawn, waiting[key])
		} else {
			withdrawn[label.Seq], waiting[key] = true, label.Seq
		}
	}
	return withdrawn
}

// currentCriterion is nil if the rubric has dropped the label's criterion, or changed its levels.
func currentCriterion(ledger *record.Ledger, label record.Label) *rubrics.Criterion {
	current := ledger.Rubric().Criterion(label.Criterion)
	if current == nil || label.Version < len(ledger.Rubrics) && !current.Comparable(ledger.Rubrics[label.Version-1].Criterion(current.ID)) {
		return nil
	}
	return current
}

func criterionName(ledger *record.Ledger, label record.Label) string {
	if current := currentCriterion(ledger, label); current != nil {
		return current.ID
	}
	return dataset.Retired(label.Criterion, label.Version)
}

// Answer is what a rater, a judge or the consensus says about one criterion of an item.
type Answer struct {
	Item      record.ItemNo
	Criterion string
	Who       string
	Value     rubrics.Value
}

// BlindAnswers lists the labels that count towards agreement. Of a rater's several rounds, the last stands, as in a report.
func BlindAnswers(ledger *record.Ledger) []Answer {
	var answers []Answer
	var rounds []int
	places := map[Answer]int{}
	for _, label := range ledger.Labels {
		current := currentCriterion(ledger, label)
		if !label.Blind || label.Purpose != record.Work || current == nil {
			continue
		}
		question := Answer{Item: label.Item, Criterion: current.ID, Who: label.Rater}
		at, seen := places[question]
		if !seen {
			at, answers, rounds = len(answers), append(answers, question), append(rounds, 0)
			places[question] = at
		}
		if label.Round >= rounds[at] {
			answers[at].Value, rounds[at] = label.Value, label.Round
		}
	}
	return answers
}

// Wide writes a row for each item and criterion, and a column for each rater or judge.
func (t Target) Wide(heads []record.Head, answers []Answer) (int, error) {
	columns := newColumns("item", "criterion")
	for _, a := range answers {
		columns.of(a.Who, "rater ")
	}
	return t.write(columns.names, func(cells row, add func() error) error {
		for _, group := range byQuestion(answers) {
			cells["item"], cells["criterion"] = table.String(heads[group[0].Item-1].ID), table.String(group[0].Criterion)
			for _, a := range group {
				cells[columns.of(a.Who, "")] = wideCell(a.Value)
			}
			if err := add(); err != nil {
				return err
			}
		}
		return nil
	})
}

// byQuestion groups answers by item and criterion, in the order of the items.
func byQuestion(answers []Answer) [][]Answer {
	var groups [][]Answer
	places := map[Answer]int{}
	for _, a := range answers {
		question := Answer{Item: a.Item, Criterion: a.Criterion}
		at, ok := places[question]
		if !ok {
			at, groups = len(groups), append(groups, nil)
			places[question] = at
		}
		groups[at] = append(groups[at], a)
	}
	slices.SortStableFunc(groups, func(a, b []Answer) int { return int(a[0].Item) - int(b[0].Item) })
	return groups
}
