package store

import (
	"github.com/jury/jury/internal/record"
)

// ItemCount is the number of published items, which are numbered from 1 with no gaps.
func (tx *Tx) ItemCount() (int, error) {
	state, err := tx.importState()
	return state.Items, err
}

// Head reads all but the text of an item.
func (tx *Tx) Head(no record.ItemNo) (record.Head, error) {
	content, err := headsBucket.need(tx, numberKey(no))
	return decodeHead(no, decoder(content)), err
}

// Item reads a whole item.
func (tx *Tx) Item(no record.ItemNo) (record.Item, error) {
	head, err := tx.Head(no)
	if err != nil {
		return record.Item{}, err
	}
	content, err := textsBucket.need(tx, numberKey(no))
	return record.Item{Head: head, Text: decodeText(decoder(content))}, err
}

// Models lists the distinct model names of the published items.
func (tx *Tx) Models() ([]string, error) {
	list, _, err := modelLists.Get(tx, modelsKey)
	return list, err
}

var modelLists = Table[[]string]{"models"}

const modelsKey = "all"
