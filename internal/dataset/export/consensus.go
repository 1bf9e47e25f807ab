package export

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// Consensus writes a row for each labeled item and criterion. Where there is no consensus, the value is empty and the reason given.
func (t Target) Consensus(ledger *record.Ledger, answers []report.Answer) (int, error) {
	heads, causes := ledger.Items, map[Answer]string{}
	for _, e := range ledger.Settlements {
		if !ledger.Outdated(e) {
			causes[Answer{Item: e.Item, Criterion: e.Criterion}] = e.Topic
		}
	}
	columns := slices.Concat([]string{"item", "criterion", "value", "method", "labels", "reason", "cause"}, modelColumns(heads))
	return t.write(columns, func(cells row, add func() error) error {
		for _, a := range answers {
			cells["item"], cells["criterion"], cells["method"] = table.String(a.Item), table.String(a.Criterion), table.String(a.Method)
			if cells["value"] = wideCell(a.Value); a.Reason == metrics.Tie { // "a tie" would read as a preference
				cells["reason"] = table.String("the raters are split")
			} else if a.Value.IsZero() {
				cells["reason"] = table.String(report.Why(a.Reason))
			}
			cells["cause"] = table.String(causes[Answer{Item: a.No, Criterion: a.Criterion}])
			if a.Labels > 0 {
				cells["labels"] = number(a.Labels)
			}
			cells.setModels(heads[a.No-1].Models)
			if err := add(); err != nil {
				return err
			}
		}
		return nil
	})
}

// WideConsensus writes a row for each labeled item, and a column for each criterion.
func (t Target) WideConsensus(heads []record.Head, answers []report.Answer) (int, error) {
	columns := newColumns(append([]string{"item"}, modelColumns(heads)...)...)
	for _, a := range answers {
		columns.of(a.Criterion, "criterion ")
	}
	return t.write(columns.names, func(cells row, add func() error) error {
		for i, a := range answers {
			if cells[columns.of(a.Criterion, "")] = wideCell(a.Value); i+1 < len(answers) && answers[i+1].No == a.No {
				continue
			}
			cells["item"] = table.String(a.Item)
			cells.setModels(heads[a.No-1].Models)
			if err := add(); err != nil {
				return err
			}
		}
		return nil
	})
}

// Preferences writes prompt, chosen and rejected for each pair whose consensus is a side. If any prompt is
// a conversation, all three are lists of messages throughout: a trainer wants one type to a column.
func (t Target) Preferences(answers []report.Answer, each EachItem) (int, error) {
	winners := map[record.ItemNo]int{}
	for _, a := range answers {
		if side := slices.Index([]string{rubrics.A, rubrics.B}, a.Value.String()); side >= 0 {
			winners[a.No] = side
		}
	}
	eachDecided := func(visit func(item *record.Item, winner int) error) error {
		return each(func(item *record.Item) error {
			if winner, ok := winners[item.No]; ok {
				return visit(item, winner)
			}
			return nil
		})
	}
	chats, contexts := false, false
	err := eachDecided(func(item *record.Item, _ int) error {
		chats, contexts = chats || !isPlain(&item.Text), contexts || item.Context != ""
		return nil
	})
	if err != nil {
		return 0, err
	}
	columns := []string{"prompt", "chosen", "rejected", "id", "chosen_model", "rejected_model"}
	if contexts {
		columns = append(columns, "context")
	}
	return t.write(columns, func(cells row, add func() error) error {
		return eachDecided(func(item *record.Item, winner int) error {
			cells["id"], cells["context"] = table.String(item.ID), table.String(item.Context)
			if cells["prompt"] = table.String(item.PromptText()); chats {
				cells["prompt"] = table.JSON(jsonOf(item.Messages))
			}
			for column, side := range map[string]int{"chosen": winner, "rejected": 1 - winner} {
				if cells[column] = table.String(item.Responses[side]); chats {
					cells[column] = table.JSON(jsonOf([]record.Message{{Role: "assistant", Content: item.Responses[side]}}))
				}
				if item.Models != nil {
					cells[column+"_model"] = table.String(item.Models[side])
				}
			}
			return add()
		})
	})
}

// Calibration writes a row for each item and criterion with blind labels, with the item's text.
func (t Target) Calibration(ledger *record.Ledger, answers []report.Answer, each EachItem) (int, error) {
	consensus := map[Answer]rubrics.Value{}
	for _, a := range answers {
		consensus[Answer{Item: a.No, Criterion: a.Criterion}] = a.Value
	}
	groups := byQuestion(slices.DeleteFunc(BlindAnswers(ledger), func(a Answer) bool {
		_, wanted := consensus[Answer{Item: a.Item, Criterion: a.Criterion}]
		return !wanted
	}))
	columns := slices.Concat([]string{"question"}, responseColumns(ledger.Items),
		[]string{"human_scores", "human_consensus", "rater_ids", "id", "criterion", "context", "reference"}, modelColumns(ledger.Items))
	return t.write(columns, func(cells row, add func() error) error {
		return each(func(item *record.Item) error {
			for ; len(groups) > 0 && groups[0][0].Item == item.No; groups = groups[1:] {
				var scores, raters []string
				slices.SortFunc(groups[0], func(a, b Answer) int { return cmp.Compare(a.Who, b.Who) })
				for _, a := range groups[0] {
					scores, raters = append(scores, valueJSON(a.Value)), append(raters, a.Who)
				}
				criterion := groups[0][0].Criterion
				cells["id"], cells["criterion"] = table.String(item.ID), table.String(criterion)
				cells["human_scores"], cells["rater_ids"] = table.JSON("["+strings.Join(scores, ",")+"]"), table.JSON(jsonOf(raters))
				cells["human_consensus"] = wideCell(consensus[Answer{Item: item.No, Criterion: criterion}])
				cells.setText(&item.Text, "question")
				cells.setModels(item.Models)
				if err := add(); err != nil {
					return err
				}
			}
			return nil
		})
	})
}
