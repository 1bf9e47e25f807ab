package report

import (
	"strings"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/record"
)

// fileDraws is what jury's own export says of how items were drawn: by item id, and then by round.
type fileDraws map[string]map[int]*record.Draw

func (f *fileDraws) add(l *dataset.Label) {
	if *f == nil {
		*f = fileDraws{}
	}
	if (*f)[l.Item] == nil {
		(*f)[strings.Clone(l.Item)] = map[int]*record.Draw{}
	}
	(*f)[l.Item][l.Round] = l.Draw
}

// rounds runs up to the last that has a draw. Any other was a fair one.
func (f fileDraws) rounds(d *Data) (rounds []record.Round) {
	byRound := map[int]map[record.ItemNo]*record.Draw{}
	for item := int32(0); f != nil && int(item) < d.Items; item++ {
		for number, draw := range f[d.ID(item)] {
			if byRound[number] == nil {
				byRound[number] = map[record.ItemNo]*record.Draw{}
			}
			byRound[number][record.ItemNo(item+1)] = draw
			for len(rounds) < number {
				rounds = append(rounds, record.Round{Number: len(rounds) + 1, Strategy: record.DrawAll})
			}
		}
	}
	for i := range rounds {
		rounds[i].Restore(byRound[i+1])
	}
	return rounds
}
