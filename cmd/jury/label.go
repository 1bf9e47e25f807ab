package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/pack"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/setup"
)

func init() { register(groupLabel, labelCommand) }

type labelFlags struct {
	as, rubric string
	practise   bool
	source     ingest.Source
}

func labelCommand() *cobra.Command {
	var f labelFlags
	cmd := &cobra.Command{
		Use:   "label [PATH]",
		Short: "Label responses, blind",
		Long: `Opens your queue where you left it. PATH is a study, a pack, or a file of responses: for that, jury
makes a study beside it (responses.jsonl gives responses.jury) and asks for a rubric and your name.

` + fieldsHelp,
		Example: `  jury label responses.jsonl
  jury label responses.csv --rubric answer --as ana
  jury label --as ben
  jury label --practice`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, pathArg(args)) },
	}
	addAsFlag(cmd, &f.as)
	cmd.Flags().BoolVar(&f.practise, "practice", false, "start with a few items whose intended answers you then see")
	cmd.Flags().StringVar(&f.rubric, "rubric", "", "the rubric of a new study, built in or a YAML file: `NAME|FILE`")
	addSourceFlags(cmd, &f.source, dataset.Items)
	return cmd
}

func (f *labelFlags) run(cmd *cobra.Command, path string) error {
	if err := app.NeedTerminal(); err != nil {
		return err
	}
	if err := study.CheckName(f.as); err != nil && f.as != "" { // before a study is made for nobody
		return err
	}
	if pack.Is(path) {
		return runPack(cmd, path, f.as, func(p *pack.File) (screen.Screen, error) { return app.LabelPack(p, f.practise) })
	}
	s, err := f.open(cmd, path)
	if s == nil || err != nil {
		return err
	}
	var rater *study.Actor
	labeling, err := app.AsRater(s, f.as, func(actor *study.Actor) (screen.Screen, error) {
		rater = actor
		return app.Label(actor, f.practise)
	})
	if err == nil {
		err = app.Run(cmd.Context(), labeling)
	}
	if err != nil || rater == nil {
		return err
	}
	at := ""
	if filepath.Clean(s.Dir) != "." {
		at = " " + visible.ShellWord(s.Dir)
	}
	share, err := rater.Lookout().Share()
	saved := "Your work is saved."
	if share.Left > 0 {
		saved += " Go on with: jury label" + at
	}
	printLines(cmd, []string{saved, "See the results with: jury results" + at})
	return err
}

// open returns no study if the user quit before making one.
func (f *labelFlags) open(cmd *cobra.Command, path string) (*study.Study, error) {
	info, err := os.Stat(path)
	if err != nil && path != "-" {
		return nil, problem.New("no such file or folder").At(path, 0).Fix("name a study, a pack or a file of responses")
	}
	if err == nil && info.IsDir() {
		if f.rubric != "" {
			return nil, usageError("--rubric is for a new study; to change this one's, edit its %s", study.RubricFile)
		}
		return study.Open(path)
	}
	f.source.Paths = []string{path}
	dir := studyBeside(path)
	if study.Exists(dir) {
		return f.reopen(cmd, dir)
	}
	if f.rubric == "" {
		if err := f.askRubric(cmd); f.rubric == "" || err != nil {
			return nil, err
		}
	}
	return createStudy(cmd, dir, f.rubric, 0, &f.source)
}

// studyBeside is the folder of the study that jury label makes from a file.
func studyBeside(path string) string {
	if path == "-" {
		return "responses.jury"
	}
	return filepath.Join(filepath.Dir(path), dataset.Stem(path)+".jury")
}

// reopen goes on with the study made from a file, and says so if the file has more to give.
func (f *labelFlags) reopen(cmd *cobra.Command, dir string) (*study.Study, error) {
	path, shown := f.source.Paths[0], visible.ShellWord(dir)
	s, err := study.Open(dir)
	if err != nil {
		return nil, err
	}
	if rubric, _ := s.Rubric(); f.rubric != "" {
		if wanted, _, err := rubrics.Load(f.rubric); err != nil {
			return nil, err
		} else if !slices.Equal(wanted.IDs(), rubric.IDs()) {
			return nil, problem.New("this study has another rubric").At(dir, 0).
				Fix("leave out --rubric to go on with it, or make a second study with: jury init DIR %s --rubric %s", visible.ShellWord(path), visible.ShellWord(f.rubric))
		}
	}
	if current, err := ingest.HasRead(s, path); current || err != nil {
		return s, err
	}
	return nil, problem.New("the study %s was not made from this file as it is now", dir).At(path, 0).
		Fix("add what is new with: jury -C %s import items FILE; then, or instead, go on with: jury label %[1]s", shown)
}

func (f *labelFlags) askRubric(cmd *cobra.Command) error {
	responses, err := sourceResponses(cmd, &f.source)
	if err != nil {
		return err
	}
	check := func(name string) error {
		rubric, _, err := rubrics.Load(name)
		if err == nil && len(rubric.For(responses)) == 0 {
			err = problem.New("this rubric asks nothing of items with %d response(s)", responses).
				Fix("pairs need a preference criterion, and single responses any other type")
		}
		return err
	}
	offered := slices.DeleteFunc(slices.Clone(rubrics.Builtins), func(b rubrics.Builtin) bool { return check(b.Name) != nil })
	questions := []*setup.Question{setup.Rubric(offered, check)}
	if f.as == "" {
		questions = append(questions, app.NameQuestion(nil))
	}
	err = app.Run(cmd.Context(), setup.New(questions...))
	if last := questions[len(questions)-1]; last.Answer != "" {
		f.rubric, f.as = questions[0].Answer, cmp.Or(f.as, last.Answer)
	}
	return err
}
