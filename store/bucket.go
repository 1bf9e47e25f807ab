package store

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
)

// bucket is a bbolt bucket whose values end in a checksum of their key and content.
// One that was never written to reads as empty.
type bucket string

// Numbered buckets grow at the end, so their pages can be filled to the brim.
const (
	headsBucket bucket = "heads"
	textsBucket bucket = "texts"
	logBucket   bucket = "log"
	orderBucket bucket = "order"
	marksBucket bucket = "marks"
	namesBucket bucket = "names"
)

func numberKey[N ~int | ~uint32](numbers ...N) []byte {
	key := make([]byte, 0, 4*len(numbers))
	for _, n := range numbers {
		key = binary.BigEndian.AppendUint32(key, uint32(n))
	}
	return key
}

func keyNumber(key []byte) int { return int(binary.BigEndian.Uint32(key[len(key)-4:])) }

func checksum(key, content []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, content)
}

func (b bucket) verify(tx *Tx, key, value []byte) ([]byte, error) {
	end := len(value) - 4
	if end < 0 || binary.BigEndian.Uint32(value[end:]) != checksum(key, value[:end]) {
		return nil, damaged(tx.path, "record %x of %s fails its checksum", key, b)
	}
	return value[:end:end], nil
}

// get returns nil for a missing key. The bytes are valid only during the transaction.
func (b bucket) get(tx *Tx, key []byte) ([]byte, error) {
	if in := tx.bolt.Bucket([]byte(b)); in != nil {
		if value := in.Get(key); value != nil {
			return b.verify(tx, key, value)
		}
	}
	return nil, nil
}

// need is get for a key that other records promise is there.
func (b bucket) need(tx *Tx, key []byte) ([]byte, error) {
	content, err := b.get(tx, key)
	if content == nil && err == nil {
		err = damaged(tx.path, "record %x of %s is missing", key, b)
	}
	return content, err
}

// put takes content over, and appends to it.
func (b bucket) put(tx *Tx, key, content []byte) error {
	tx.changed = true
	in := tx.bolt.Bucket([]byte(b))
	if in == nil {
		var err error
		if in, err = tx.bolt.CreateBucket([]byte(b)); err != nil {
			return err
		}
	}
	switch b {
	case headsBucket, textsBucket, logBucket, orderBucket, marksBucket, namesBucket:
		in.FillPercent = 1
	}
	return in.Put(key, binary.BigEndian.AppendUint32(content, checksum(key, content)))
}

func (b bucket) delete(tx *Tx, key []byte) error {
	if in := tx.bolt.Bucket([]byte(b)); in != nil && in.Get(key) != nil {
		tx.changed = true
		return in.Delete(key)
	}
	return nil
}

// scan visits the keys from one onwards, until visit returns false or an error.
func (b bucket) scan(tx *Tx, from []byte, visit func(key, content []byte) (bool, error)) error {
	in := tx.bolt.Bucket([]byte(b))
	if in == nil {
		return nil
	}
	cursor := in.Cursor()
	for key, value := cursor.Seek(from); key != nil; key, value = cursor.Next() {
		content, err := b.verify(tx, key, value)
		if err != nil {
			return err
		}
		if more, err := visit(key, content); !more || err != nil {
			return err
		}
	}
	return nil
}

// scanPrefix visits every key that starts with prefix.
func (b bucket) scanPrefix(tx *Tx, prefix []byte, visit func(key, content []byte) error) error {
	return b.scan(tx, prefix, func(key, content []byte) (bool, error) {
		if !bytes.HasPrefix(key, prefix) {
			return false, nil
		}
		return true, visit(key, content)
	})
}

// last returns the number in the highest key, or 0.
func (b bucket) last(tx *Tx) int {
	if in := tx.bolt.Bucket([]byte(b)); in != nil {
		if key, _ := in.Cursor().Last(); key != nil {
			return keyNumber(key)
		}
	}
	return 0
}
