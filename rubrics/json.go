package rubrics

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// MarshalJSON keeps a value's kind with its text, as in "1:4", so that it reads back without its criterion.
func (v Value) MarshalJSON() ([]byte, error) {
	return json.Marshal(strconv.Itoa(int(v.kind)) + ":" + v.text)
}

// UnmarshalJSON is the reverse of MarshalJSON. A value from outside the study must still pass Criterion.Parse.
func (v *Value) UnmarshalJSON(data []byte) error {
	var stored string
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	prefix, text, _ := strings.Cut(stored, ":")
	kind, err := strconv.ParseUint(prefix, 10, 8)
	if err != nil {
		return fmt.Errorf("%q is not a stored answer", stored)
	}
	*v = Value{Kind(kind), text}
	return nil
}
