package report

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jury/jury/metrics"
)

// Format is how a figure is written.
type Format uint8

// The formats.
const (
	Plain         Format = iota // 0.64
	Precise                     // 0.6412
	Signed                      // +0.40
	Percent                     // 85%
	SignedPercent               // +5%
)

// Number writes x. Nothing short of all is rounded to 100%, nor anything above none to 0%.
func (f Format) Number(x float64) string {
	places, unit := 2, ""
	switch f {
	case Precise:
		places = 4
	case Percent, SignedPercent:
		x, places, unit = 100*x, 0, "%"
		if f == Percent && (x > 1e-7 && x < 1 || x > 99 && x < 100-1e-7) {
			x, places = min(max(x, 0.1), 99.9), 1
		}
	}
	text := strconv.FormatFloat(math.Abs(x), 'f', places, 64)
	switch {
	case strings.Trim(text, "0.") == "":
	case x < 0:
		text = "-" + text
	case f == Signed || f == SignedPercent:
		text = "+" + text
	}
	return text + unit
}

// Value writes an estimate's value, or "undefined".
func (f Format) Value(e metrics.Estimate) string {
	if !e.Defined() {
		return "undefined"
	}
	return f.Number(e.Value)
}

// Interval writes an estimate's interval, or why it or the value is missing, or nothing.
func (f Format) Interval(e metrics.Estimate) string {
	switch {
	case !e.Defined():
		return Why(e.Reason)
	case !e.HasInterval:
		return Why(e.IntervalReason)
	}
	return f.Number(e.Low) + " to " + f.Number(e.High)
}

// Full writes an estimate as in "0.64 (0.41 to 0.82)".
func (f Format) Full(e metrics.Estimate) string {
	if interval := f.Interval(e); interval != "" {
		return f.Value(e) + " (" + interval + ")"
	}
	return f.Value(e)
}

// Why words a reason.
func Why(reason metrics.Reason) string {
	return [...]string{
		metrics.WrongScale:         "not for this kind of answer",
		metrics.TooFewRaters:       "too few raters",
		metrics.JudgeUninformative: "the judge is no better than chance",
		metrics.NoOverlap:          "no shared items",
		metrics.TooFewItems:        "too few items",
		metrics.NoVariation:        "no variation",
		metrics.EmptyDenominator:   "nothing to divide by",
		metrics.Tie:                "a tie",
		metrics.Disconnected:       "models not all linked",
		metrics.TooFewPrompts:      "one prompt, no interval",
		metrics.TooClose:           "too close to call",
		metrics.TooManyValues:      "too many values",
	}[reason]
}

// Thousands writes n as in 12,345.
func Thousands(n int) string {
	text := strconv.Itoa(n)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

// Count writes "1 item" or "2,000 items".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Thousands(n) + " " + noun
}

// List writes "a, b and c", naming no more than limit.
func List(names []string, limit int) string {
	switch n := len(names); {
	case n > limit:
		return strings.Join(names[:limit], ", ") + " and " + Thousands(n-limit) + " more"
	case n > 1:
		return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
	}
	return strings.Join(names, "")
}

// Capital starts a phrase of jury's own with a capital letter.
func Capital(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	return string(unicode.ToUpper(first)) + phrase[size:]
}

// Share is part of whole, as a percentage.
func Share(part, whole int) string { return Percent.Number(float64(part) / float64(max(whole, 1))) }
