package dataset

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/record"
)

func (f *File) promptfoo() (layout, error) {
	// Early versions name the provider only in the configuration.
	soleProvider := ""
	if providers := f.table.Head.Get("config.providers").Array(); len(providers) == 1 {
		soleProvider = providerName(providers[0])
	}
	read, err := f.toolReader(func(r toolRow) error {
		output := r.get("response.output")
		if !output.Exists() {
			r.out.unanswered++
			return nil
		}
		item := &record.Item{}
		item.Messages, item.Responses = promptOf(r.get("prompt.raw")), []string{plainText(output)}
		item.Models = []string{cmp.Or(providerName(r.get("provider")), soleProvider)}
		item.Meta = metaOf("template", cmp.Or(r.text("prompt.label"), r.text("prompt.display")), "test", r.text("testCase.description"))
		item.Meta = appendMeta(item.Meta, "vars", r.get("vars"), nil)
		item.Meta = appendMeta(item.Meta, "metadata", r.get("testCase.metadata"), nil)
		if err := r.emit(item, r.text("id")); err != nil {
			return err
		}
		return promptfooVerdicts(r, item)
	})
	holds := Items
	if f.has("gradingResult") {
		holds |= Verdicts
	}
	return layout{name: "promptfoo results", holds: holds, read: read, openEnded: true}, err
}

func providerName(provider gjson.Result) string {
	return cmp.Or(provider.Get("label").Str, provider.Get("id").Str, provider.Str)
}

// promptfooVerdicts passes on whether the assertions held, and each named metric.
// A test with no assertions always passes, which is no verdict.
func promptfooVerdicts(r toolRow, item *record.Item) error {
	grading := r.get("gradingResult")
	if !grading.IsObject() || grading.Get("reason").Str == "No assertions" {
		return nil
	}
	if err := r.out.verdict(item, "promptfoo", "assertions", passOrFail(grading.Get("pass").Bool()), grading.Get("reason").Str); err != nil {
		return err
	}
	for name, score := range r.get("namedScores").All() {
		if err := r.out.verdict(item, "promptfoo", name.Str, answerText(score), ""); err != nil {
			return err
		}
	}
	return nil
}
