package report

import "slices"

func (j *jsonWriter) judges(c *Criterion) {
	objects(j, "judges", slices.Values(c.Judges), func(judge *Judge) {
		j.inline(judge)
		j.field("summary", judge.Verdict().String())
		j.field("findings", orEmpty(judge.Findings()))
	})
}
