package store

import (
	"bytes"
	"time"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// Judges' samples live in a database of their own. Their words are kept apart under the same keys,
// so that statistics never read them.
const (
	samplesBucket bucket = "samples"
	wordsBucket   bucket = "words"
)

// Place is where a sample belongs.
type Place struct {
	Series int
	Item   record.ItemNo
	Pass   int
}

// PutSample stores a sample, in place of any with the same Place and Slot.
func (tx *Tx) PutSample(at Place, s *record.Sample) error {
	key := numberKey(at.Series, int(at.Item), at.Pass, s.Slot)
	e := make(encoder, 0, 24+len(s.Served))
	e.int(int(s.Value.Kind()))
	e.int(int(s.Order))
	e.int(int(max(s.Time.Unix(), 0)))
	for _, text := range [...]string{s.Value.String(), string(s.Failure), s.Served} {
		e.text(text)
	}
	if err := samplesBucket.put(tx, key, e); err != nil {
		return err
	}
	if s.Words == nil || *s.Words == (record.Words{}) {
		return wordsBucket.delete(tx, key)
	}
	e = make(encoder, 0, 16+len(s.Rationale)+len(s.Raw)+len(s.Detail))
	for _, text := range [...]string{s.Rationale, s.Raw, s.Detail} {
		e.text(text)
	}
	return wordsBucket.put(tx, key, e)
}

// Verdicts reads every pass over the items of a series from first to last, by item and then pass.
// It stops between two items once it has limit verdicts.
func (tx *Tx) Verdicts(series int, first, last record.ItemNo, limit int, words bool) ([]record.Verdict, error) {
	var verdicts []record.Verdict
	var samples []record.Sample // one allocation serves many verdicts
	prefix := numberKey(series)
	err := samplesBucket.scan(tx, numberKey(series, int(first)), func(key, content []byte) (bool, error) {
		item, pass, n := record.ItemNo(keyNumber(key[:8])), keyNumber(key[:12]), len(verdicts)
		if !bytes.HasPrefix(key, prefix) || item > last || n >= limit && verdicts[n-1].Item != item {
			return false, nil
		}
		if n == 0 || verdicts[n-1].Item != item || verdicts[n-1].Pass != pass {
			verdicts = append(verdicts, record.Verdict{Item: item, Pass: pass})
			if samples = samples[len(samples):]; cap(samples) == 0 {
				samples = make([]record.Sample, 0, min(8*len(verdicts), 1024))
			}
		}
		sample := decodeSample(keyNumber(key), decoder(content))
		if words {
			content, err := wordsBucket.get(tx, key)
			if err != nil {
				return false, err
			}
			d := decoder(content)
			sample.Words = &record.Words{Rationale: d.text(), Raw: d.text(), Detail: d.text()}
		}
		samples = append(samples, sample)
		verdicts[len(verdicts)-1].Samples = samples[:len(samples):len(samples)]
		return true, nil
	})
	return verdicts, err
}

func decodeSample(slot int, d decoder) record.Sample {
	kind := rubrics.Kind(d.number())
	s := record.Sample{Slot: slot, Order: record.Order(d.number())}
	if seconds := d.number(); seconds > 0 {
		s.Time = time.Unix(int64(seconds), 0).UTC()
	}
	s.Value, s.Failure, s.Served = rubrics.Restore(kind, d.text()), record.Failure(d.text()), d.text()
	return s
}
