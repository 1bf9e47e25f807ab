package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/dataset/export"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/study"
)

// consensusOf lists the consensus on one criterion or, with no id, on all.
func consensusOf(s *study.Study, id string) (*record.Ledger, []report.Answer, error) {
	ledger, err := s.Ledger()
	if err != nil {
		return nil, nil, err
	}
	answers := slices.Collect(report.OfLedger(ledger, s.Settings()).AllAnswers())
	if id == "" {
		return ledger, answers, nil
	}
	if ledger.Rubric().Criterion(id) == nil {
		return nil, nil, problem.New("the rubric has no criterion %q", id).Fix("it has: %s", strings.Join(ledger.Rubric().IDs(), ", "))
	}
	return ledger, slices.DeleteFunc(answers, func(a report.Answer) bool { return !strings.EqualFold(a.Criterion, id) }), nil
}

func exportConsensus() *cobra.Command {
	var wide bool
	var criterion string
	cmd := exportCommand("csv", &cobra.Command{
		Use:   "consensus",
		Short: "The human answer for each item",
		Long: `Writes a row for each labeled item and criterion: the value settled in review, or else the consensus of the raters'
last labels, by the method in study.yaml. Where raters split and there is none, the value is empty.
A rubric with weights adds the criterion "composite".`,
		Example: `  jury export consensus -o consensus.csv
  jury export consensus --wide -o scores.xlsx`,
	}, func(s *study.Study, to export.Target) (int, error) {
		ledger, answers, err := consensusOf(s, criterion)
		if err != nil {
			return 0, err
		} else if wide {
			return to.WideConsensus(ledger.Items, answers)
		}
		return to.Consensus(ledger, answers)
	})
	cmd.Flags().BoolVar(&wide, "wide", false, "a row per item and a column per criterion")
	cmd.Flags().StringVar(&criterion, "criterion", "", "only the criterion with this `ID`")
	return cmd
}

func exportPreferences() *cobra.Command {
	var criterion string
	cmd := exportCommand("jsonl", &cobra.Command{
		Use:   "preferences",
		Short: "prompt, chosen and rejected, for training",
		Long: `Writes prompt, chosen and rejected for each pair whose consensus is one side; ties and splits are left out.
If any prompt is a conversation, all three are lists of messages.`,
		Example: "  jury export preferences -o train.jsonl",
	}, func(s *study.Study, to export.Target) (int, error) {
		rubric, _ := s.Rubric()
		var ids []string
		for _, c := range rubric.For(2) {
			if criterion == "" || strings.EqualFold(c.ID, criterion) {
				ids = append(ids, c.ID)
			}
		}
		if len(ids) == 0 {
			return 0, problem.New("the rubric has no such preference question").Fix("for other criteria, use: jury export consensus")
		} else if len(ids) > 1 {
			return 0, problem.New("the rubric has several preference questions").Fix("give --criterion one of: %s", strings.Join(ids, ", "))
		}
		_, answers, err := consensusOf(s, ids[0])
		if err != nil {
			return 0, err
		}
		return to.Preferences(answers, s.Store.EachItem)
	})
	cmd.Flags().StringVar(&criterion, "criterion", "", "the `ID` of the preference that decides, if the rubric has several")
	return cmd
}

func exportCalibration() *cobra.Command {
	var criterion string
	cmd := exportCommand("jsonl", &cobra.Command{
		Use:   "calibration",
		Short: "Texts with their human scores, to calibrate a judge elsewhere",
		Long: `Writes question, response, human_scores, human_consensus and rater_ids for each labeled item and criterion.
The scores are the blind ones; the consensus takes in what was settled afterwards.`,
		Example: "  jury export calibration --criterion quality -o calibration.json",
	}, func(s *study.Study, to export.Target) (int, error) {
		ledger, answers, err := consensusOf(s, criterion)
		if err != nil {
			return 0, err
		}
		return to.Calibration(ledger, answers, s.Store.EachItem)
	})
	cmd.Flags().StringVar(&criterion, "criterion", "", "only the criterion with this `ID`")
	return cmd
}
