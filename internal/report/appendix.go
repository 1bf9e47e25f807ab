package report

import "encoding/json"

// Appendix is a last part of a written report, on something that the labels themselves do not hold.
type Appendix struct {
	Title  string
	Blocks []Block
	Key    string // under which the JSON report holds JSON
	JSON   json.RawMessage
}
