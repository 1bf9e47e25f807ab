package store

import (
	"encoding/json"
	"fmt"
)

// Table is a named set of small records that may change, such as leases, kept as JSON.
type Table[T any] struct{ Name string }

func (t Table[T]) bucket() bucket { return bucket("table/" + t.Name) }

// NumberKey is a key that sorts as the number does.
func NumberKey(n int) string { return fmt.Sprintf("%010d", n) }

// Get reads one record.
func (t Table[T]) Get(tx *Tx, key string) (value T, found bool, err error) {
	content, err := t.bucket().get(tx, []byte(key))
	if content == nil || err != nil {
		return value, false, err
	}
	return value, true, json.Unmarshal(content, &value)
}

// Put writes one record.
func (t Table[T]) Put(tx *Tx, key string, value T) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return t.bucket().put(tx, []byte(key), content)
}

// Delete removes one record, if it is there.
func (t Table[T]) Delete(tx *Tx, key string) error { return t.bucket().delete(tx, []byte(key)) }

// All reads every record, in the order of their keys.
func (t Table[T]) All(tx *Tx) ([]T, error) { return t.WithPrefix(tx, "") }

// WithPrefix reads the records whose keys start with prefix, in the order of their keys.
func (t Table[T]) WithPrefix(tx *Tx, prefix string) ([]T, error) {
	var values []T
	err := t.bucket().scanPrefix(tx, []byte(prefix), func(_, content []byte) error {
		values = append(values, *new(T))
		return json.Unmarshal(content, &values[len(values)-1])
	})
	return values, err
}

// Last reads the record with the highest key.
func (t Table[T]) Last(tx *Tx) (value T, found bool, err error) {
	if in := tx.bolt.Bucket([]byte(t.bucket())); in != nil {
		if key, _ := in.Cursor().Last(); key != nil {
			return t.Get(tx, string(key))
		}
	}
	return value, false, nil
}

// Keys lists the keys that start with prefix.
func (t Table[T]) Keys(tx *Tx, prefix string) ([]string, error) {
	var keys []string
	err := t.bucket().scanPrefix(tx, []byte(prefix), func(key, _ []byte) error {
		keys = append(keys, string(key))
		return nil
	})
	return keys, err
}
