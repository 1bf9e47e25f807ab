package judge

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// reading is what a reply says: a value as the card shows it, or a failure.
type reading struct {
	value     rubrics.Value
	rationale string
	failure   record.Failure
	detail    string
}

// read finds the verdict in a reply. When in doubt it fails: a missing sample is counted, a wrong one is not.
func (q *Question) read(reply string, card blind.Card) reading {
	answer, finished := afterReasoning(reply)
	switch {
	case !finished:
		return reading{failure: record.FailedCut, detail: "the reasoning never ends"}
	case answer == "":
		return reading{failure: record.FailedEmpty}
	case q.pattern != nil:
		return q.settle(q.matches(answer, card), answer)
	}
	if body := unfence(answer); json.Valid([]byte(body)) && strings.ContainsAny(body[:1], "{[") && !strings.HasPrefix(body, "[[") {
		return q.readJSON(gjson.Parse(body), card)
	} else if strings.HasPrefix(body, "{") && len(objectsIn(body)) == 0 {
		return reading{failure: record.FailedNoVerdict, detail: "the JSON is not valid"}
	}
	return q.settle(q.claims(answer, card), answer)
}

// afterReasoning drops a block of reasoning, whose opening tag some servers leave out.
func afterReasoning(reply string) (answer string, finished bool) {
	answer = strings.TrimSpace(reply)
	for _, tag := range []string{"think>", "thinking>"} {
		for !json.Valid([]byte(unfence(answer))) {
			_, rest, closed := strings.Cut(answer, "</"+tag)
			if !closed {
				break
			}
			answer = strings.TrimSpace(rest)
		}
		if strings.HasPrefix(answer, "<"+tag) {
			return "", false
		}
	}
	return answer, true
}

func unfence(text string) string {
	if inner, opens := strings.CutPrefix(text, "```"); opens && strings.HasSuffix(inner, "```") {
		return strings.TrimSpace(strings.TrimPrefix(strings.TrimSuffix(inner, "```"), "json"))
	}
	return text
}

var (
	verdictKeys   = []string{"score", "rating", "grade", "label", "labels", "spans", "answer", "choice", "preference", "winner", "result"}
	rationaleKeys = []string{"rationale", "reason", "reasoning", "explanation", "feedback"}
)

// valuesOf lists the values under any of these keys, repeated keys included.
func valuesOf(object gjson.Result, keys ...string) (values []gjson.Result) {
	object.ForEach(func(key, value gjson.Result) bool {
		if slices.ContainsFunc(keys, func(want string) bool { return strings.EqualFold(want, key.Str) }) {
			values = append(values, value)
		}
		return true
	})
	return values
}

// readJSON takes the value under "verdict", else under the criterion's id, else under a usual key.
func (q *Question) readJSON(object gjson.Result, card blind.Card) reading {
	if object.IsArray() {
		return q.kind.read(q, object, card)
	}
	var readings []reading
	for _, keys := range [][]string{{"verdict"}, {q.Criterion.ID}, verdictKeys} {
		for _, value := range valuesOf(object, keys...) {
			if value.IsObject() {
				readings = append(readings, q.readJSON(value, card))
			} else {
				readings = append(readings, q.kind.read(q, value, card))
			}
		}
		if len(readings) > 0 {
			break
		}
	}
	read := agreed(readings)
	for _, reason := range valuesOf(object, rationaleKeys...) {
		read.rationale = cmp.Or(read.rationale, reason.String())
	}
	return read
}

// agreed is the one thing that all the readings say.
func agreed(readings []reading) reading {
	if len(readings) == 0 {
		return reading{failure: record.FailedNoVerdict}
	}
	last := readings[len(readings)-1]
	for _, other := range readings {
		if other.value != last.value {
			name := func(r reading) string { return clip(cmp.Or(r.value.String(), r.detail)) }
			return reading{failure: record.FailedConflicting, detail: name(other) + " and " + name(last)}
		}
	}
	return last
}
