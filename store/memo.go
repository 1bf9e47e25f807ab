package store

import "encoding/json"

// Memo reads a whole Table again and again, and decodes only the records that have changed.
// Only transactions may use it, and they must not change what it yields.
type Memo[T any] struct{ known map[string]*remembered[T] }

type remembered[T any] struct {
	content string
	value   T
}

// Each visits the records whose keys start with prefix, in the order of their keys.
func (m *Memo[T]) Each(tx *Tx, t Table[T], prefix string, visit func(*T)) error {
	if m.known == nil {
		m.known = map[string]*remembered[T]{}
	}
	return t.bucket().scanPrefix(tx, []byte(prefix), func(key, content []byte) error {
		r := m.known[string(key)]
		if r == nil || r.content != string(content) {
			r = &remembered[T]{content: string(content)}
			if err := json.Unmarshal(content, &r.value); err != nil {
				return err
			}
			m.known[string(key)] = r
		}
		visit(&r.value)
		return nil
	})
}
