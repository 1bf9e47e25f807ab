package judge

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// Free text is read by five rules. A verdict is claimed by:
//
//  1. a JSON object with a verdict in it;
//  2. brackets or tags, as in [[7]] and <answer>b</answer>;
//  3. a heading, as in "Score: 7" and "[RESULT] 7";
//  4. the sentence "Response A is better";
//  5. a value that opens the reply, or is all of its last line.
//
// All claims must agree, and one that repeats the item's own words is not the judge's.

// claim is a stretch of a reply that states a verdict.
type claim struct {
	start, end int
	reading
	echo bool
}

type proseRules struct{ wrapped, heading, better, number, hedge *regexp.Regexp }

var rules = sync.OnceValue(func() proseRules {
	const names = `score|rating|verdict|grade|label|labels|winner|judge?ment`
	const number = `[-+]?\d+(?:[.,]\d+)?`
	return proseRules{
		wrapped: regexp.MustCompile(`(?i)\[\[([^\[\]\n]{1,200})\]\]|<(?:answer|` + names + `)>([^<\[]{1,200})</`),
		heading: regexp.MustCompile(`(?im)\[(?:result|answer|` + names + `)\]|(?:\b(?:final answer|` + names + `)|^[#* ]*(?:answer|result))\**[ ]?[:：]`),
		better: regexp.MustCompile(`(?im)(?:^|[.!:] |(?:therefore|thus|so|overall|hence),? |\b(?:determined|conclude|concluded) that )\**` +
			`((?:` + strings.Join(sideNouns, "|") + `) \(?[ab]\)?)\** is (?:the )?better(?: one)?\**(?:[.!]|$| because| overall)`),
		number: regexp.MustCompile(`^` + number + `(?:(?: ?/ ?| out of )` + number + `)?`),
		hedge:  regexp.MustCompile(`^(?:[\pL\pN%]|(?: ?[-–~] ?| or | to |,? )\d)`),
	}
})

func (q *Question) claims(answer string, card blind.Card) []claim {
	var claims []claim
	add := func(start, end int, read reading) {
		claims = append(claims, claim{start: start, end: end, reading: read})
	}
	for _, at := range objectsIn(answer) {
		if read := q.readJSON(gjson.Parse(answer[at[0]:at[1]]), card); read.failure != record.FailedNoVerdict {
			add(at[0], at[1], read)
		}
	}
	objects := len(claims)
	outside := func(at []int) bool {
		return !slices.ContainsFunc(claims[:objects], func(c claim) bool { return c.start <= at[0] && at[0] < c.end })
	}
	found := func(rule *regexp.Regexp) [][]int {
		return slices.DeleteFunc(rule.FindAllStringSubmatchIndex(answer, -1), func(at []int) bool { return !outside(at) })
	}
	for _, at := range found(rules().wrapped) {
		add(at[0], at[1], q.kind.read(q, asText(strings.Trim(answer[max(at[2], at[4]):max(at[3], at[5])], dressing)), card))
	}
	for _, at := range found(rules().heading) {
		if read, size := q.opening(answer[at[1]:], card, true); size > 0 {
			add(at[0], at[1]+size, read)
		}
	}
	if q.Criterion.Type == rubrics.Preference {
		for _, at := range found(rules().better) {
			add(at[2], at[1], q.kind.read(q, asText(answer[at[2]:at[3]]), card))
		}
	}
	markEchoes(claims, answer, card)
	return append(claims, q.bareClaims(answer, card)...)
}

// dressing is what may stand around a value.
const dressing = " \t\r\n*_`\"'“”"

// opening reads the value that text starts with, and returns the bytes that it took, or 0.
// Where no heading announces it, a number must be set off from what follows.
func (q *Question) opening(text string, card blind.Card, headed bool) (reading, int) {
	line, _, _ := strings.Cut(strings.TrimLeft(text, dressing), "\n")
	skipped := len(text) - len(strings.TrimLeft(text, dressing))
	if number := rules().number.FindString(line); number != "" && q.Criterion.Numeric() {
		rest := strings.TrimLeft(line[len(number):], "*_`\"")
		ownLine := strings.Contains(text[:skipped], "\n")
		switch setOff := strings.Trim(rest, dressing+".") == "" || strings.HasPrefix(rest, " — ") || strings.HasPrefix(rest, " – ") || strings.HasPrefix(rest, " - "); {
		case !setOff && (!headed || ownLine):
			return reading{}, 0
		case rules().hedge.MatchString(rest):
			return reading{failure: record.FailedConflicting, detail: clip(line)}, skipped + len(number)
		}
		return q.kind.read(q, asText(number), card), skipped + len(number)
	}
	stops := []string{"\n", ". ", "。", " — ", " – ", " - ", " (", "!"}
	if !q.Criterion.Compound() {
		stops = append(stops, ", ")
	}
	for _, stop := range stops {
		value, rest, _ := strings.Cut(line, stop)
		if stop == ", " && (strings.HasPrefix(rest, "or ") || strings.HasPrefix(rest, "but ")) {
			continue
		}
		read := q.kind.read(q, asText(strings.Trim(value, dressing+".")), card)
		if _, isNumber := rubrics.Restore(rubrics.KindNumber, value).Number(); read.failure == "" && (headed || stop == "\n" || !isNumber) {
			return read, skipped + len(value)
		}
	}
	if word := strings.Trim(line, dressing+"."); headed && word != "" && !strings.ContainsAny(word, " [<{") {
		return offScale(word), skipped + len(line)
	}
	return reading{}, 0
}

// bareClaims finds values that nothing announces. If the reply goes through several levels, line by line, they conflict.
func (q *Question) bareClaims(answer string, card blind.Card) (claims []claim) {
	start := 0
	for line := range strings.Lines(answer) {
		read, size := q.opening(line, card, false)
		alone := size > 0 && strings.Trim(line[size:], dressing+".") == ""
		isLast := start+len(line) == len(answer)
		switch {
		case size == 0:
		case start == 0, isLast && alone, len(claims) > 0 && claims[0].start == 0:
			echo := start > 0 && slices.ContainsFunc(card.Responses, func(response string) bool {
				return slices.ContainsFunc(strings.Split(response, "\n"), func(own string) bool { return squeeze(own) == squeeze(line) })
			})
			claims = append(claims, claim{start, start + size, read, echo})
		}
		start += len(line)
	}
	return claims
}

// matches are the claims that a judge's own pattern finds.
func (q *Question) matches(answer string, card blind.Card) (claims []claim) {
	for _, at := range q.pattern.FindAllStringSubmatchIndex(answer, -1) {
		if at[2] < 0 {
			continue
		}
		verdict := asText(answer[at[2]:at[3]])
		if parsed := gjson.Parse(verdict.Str); parsed.IsArray() {
			verdict = parsed
		}
		claims = append(claims, claim{start: at[0], end: at[1], reading: q.kind.read(q, verdict, card)})
	}
	markEchoes(claims, answer, card)
	return claims
}

func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(dressing+"#", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func markEchoes(claims []claim, answer string, card blind.Card) {
	item := squeeze(blocksOf(card).text("text"))
	for i, c := range claims {
		// A claim that is only a value, as a pattern may make it, would be found in nearly any item.
		words := squeeze(answer[c.start:c.end])
		claims[i].echo = words != squeeze(c.value.String()) && strings.Contains(item, words)
	}
}

// settle takes the verdict that the judge's own claims agree on. An echo that comes last and is
// not in quotation marks may be the judge's verdict or the item's, so then there is none.
func (q *Question) settle(claims []claim, answer string) reading {
	slices.SortStableFunc(claims, func(a, b claim) int { return a.start - b.start })
	var own []reading
	var doubt *claim
	for i, c := range claims {
		if !c.echo {
			own, doubt = append(own, c.reading), nil
		} else if !inQuotes(answer, c.start) {
			doubt = &claims[i]
		}
	}
	read := agreed(own)
	if doubt != nil && doubt.value != read.value {
		read = reading{failure: record.FailedNoVerdict, detail: "the item itself says " + clip(answer[doubt.start:doubt.end])}
	}
	read.rationale = cmp.Or(read.rationale, answer)
	return read
}

func inQuotes(text string, at int) bool {
	line := text[strings.LastIndexByte(text[:at], '\n')+1 : at]
	return strings.HasPrefix(line, ">") || strings.Count(line, `"`)%2 == 1 || strings.Count(line, "`")%2 == 1 ||
		strings.Count(line, "“") > strings.Count(line, "”")
}

// maxObjectTries keeps a reply that is full of braces from taking quadratic time.
const maxObjectTries = 200

// objectsIn finds the outermost JSON objects in text.
func objectsIn(text string) (places [][2]int) {
	for from, tries := 0, 0; tries < maxObjectTries; tries++ {
		at := strings.IndexByte(text[from:], '{')
		if at < 0 {
			break
		}
		var object json.RawMessage
		if from += at; json.NewDecoder(strings.NewReader(text[from:])).Decode(&object) == nil {
			places = append(places, [2]int{from, from + len(object)})
		}
		from += max(len(object), 1)
	}
	return places
}
