package rubrics

import (
	"math"
	"strconv"
	"strings"
)

// Kind tells what a Value holds. The numbers are stored in studies.
type Kind uint8

// The kinds of value.
const (
	KindNone Kind = iota
	KindNumber
	KindOption
	KindSet
	KindSpans
)

// Value is one answer. Equal answers are ==, and the zero Value is no answer.
type Value struct {
	kind Kind
	text string // the one spelling that files use
}

// Number is an answer on a numbered scale or a range.
func Number(x float64) Value {
	if x == 0 {
		x = 0 // not -0
	}
	return Value{KindNumber, strconv.FormatFloat(x, 'f', -1, 64)}
}

// Option is an answer that names a level.
func Option(level string) Value { return Value{KindOption, level} }

// Restore rebuilds a stored Value from its Kind and String.
func Restore(kind Kind, text string) Value { return Value{kind, text} }

// Kind tells what v holds.
func (v Value) Kind() Kind { return v.kind }

// IsZero reports whether v is no answer.
func (v Value) IsZero() bool { return v.kind == KindNone }

// String spells v as labels files do.
func (v Value) String() string { return v.text }

// Number returns the number that v holds, if it holds one.
func (v Value) Number() (float64, bool) {
	if v.kind != KindNumber {
		return 0, false
	}
	return parseNumber(v.text)
}

func parseNumber(text string) (float64, bool) {
	if text == "" || !strings.ContainsRune("0123456789+-.", rune(text[0])) {
		return 0, false
	}
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return x, err == nil && !math.IsInf(x, 0)
}
