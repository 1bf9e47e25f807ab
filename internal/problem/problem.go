// Package problem is the error that users read: where, what is wrong, and what to do.
package problem

import (
	"errors"
	"fmt"
)

// Error is a fault that the user can mend.
type Error struct {
	File   string
	Line   int // 0 when the fault has no line
	Cause  error
	Remedy string
}

// New words a cause as fmt.Errorf does.
func New(format string, args ...any) *Error {
	return &Error{Cause: fmt.Errorf(format, args...)}
}

// At names the file and, unless it is 0, the line.
func (e *Error) At(file string, line int) *Error {
	e.File, e.Line = file, line
	return e
}

// Fix says what to do about it.
func (e *Error) Fix(format string, args ...any) *Error {
	e.Remedy = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Cause.Error()
	case e.Line == 0:
		return fmt.Sprintf("%s: %v", e.File, e.Cause)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// Remedy returns the outermost remedy that err carries, or "".
func Remedy(err error) string {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return ""
	}
	if e.Remedy != "" {
		return e.Remedy
	}
	return Remedy(e.Cause)
}
