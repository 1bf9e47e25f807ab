package report

import "slices"

func (j *jsonWriter) judges(c *Criterion) {
	if c.Company != nil {
		j.fields("raters_and_judges", c.Company)
	}
	j.objects("judges", slices.Values(c.Judges), func(judge *Judge) {
		j.inline(judge)
		j.field("summary", judge.Verdict().String())
		j.field("findings", orEmpty(judge.Findings()))
	})
}
