package answer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v3/graphemes"
	"github.com/clipperhouse/uax29/v3/sentences"
	"github.com/clipperhouse/uax29/v3/words"
)

// extent is a run of bytes that starts and ends between graphemes.
type extent struct{ start, end int }

// unit is a size of step through a text.
type unit int

const (
	byCharacter unit = iota
	byWord
	bySentence
)

// selection is a run of a text, from the piece where it began to the piece that moves.
type selection struct {
	text         string
	anchor, head extent
	// Pieces are found a line at a time, so that a long text costs no more than a short one.
	line   extent
	pieces map[unit][]extent
}

func (s *selection) extent() extent {
	return extent{min(s.anchor.start, s.head.start), max(s.anchor.end, s.head.end)}
}

// piecesAround lists the pieces of the line that holds an offset.
func (s *selection) piecesAround(offset int, u unit) []extent {
	if s.pieces == nil || offset < s.line.start || offset > s.line.end {
		line, _, _ := strings.Cut(s.text[offset:], "\n")
		s.line, s.pieces = extent{strings.LastIndexByte(s.text[:offset], '\n') + 1, offset + len(line)}, map[unit][]extent{}
	}
	if _, known := s.pieces[u]; !known {
		s.pieces[u] = s.split(u)
	}
	return s.pieces[u]
}

func (s *selection) split(u unit) (pieces []extent) {
	text := strings.TrimSuffix(s.text[s.line.start:s.line.end], "\r")
	var segments interface {
		Next() bool
		Start() int
		Value() string
	}
	switch u {
	case byCharacter:
		segments = graphemes.FromString(text)
	case byWord:
		segments = words.FromString(text)
	case bySentence:
		segments = sentences.FromString(text)
	}
	for segments.Next() {
		start, piece := s.line.start+segments.Start(), segments.Value()
		if u == byCharacter {
			pieces = append(pieces, extent{start, start + len(piece)})
		} else if trimmed := strings.TrimSpace(piece); trimmed != "" && (u == bySentence || strings.ContainsFunc(piece, isWordy)) {
			start += strings.Index(piece, trimmed)
			pieces = append(pieces, s.whole(extent{start, start + len(trimmed)}))
		}
	}
	return pieces
}

func isWordy(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Symbol) }

// whole widens an extent to the graphemes that it touches.
func (s *selection) whole(e extent) extent {
	at := func(offset int) extent {
		all := s.piecesAround(offset, byCharacter)
		if i := firstEndingAfter(all, offset); i < len(all) {
			return all[i]
		}
		end := s.line.start // offset is on a line break
		if len(all) > 0 {
			end = all[len(all)-1].end
		}
		return extent{end, end}
	}
	return extent{at(e.start).start, at(max(e.start, e.end-1)).end}
}

func firstEndingAfter(pieces []extent, offset int) int {
	i, _ := slices.BinarySearchFunc(pieces, offset+1, func(e extent, target int) int { return e.end - target })
	return i
}

// next finds the first piece that ends after an offset.
func (s *selection) next(offset int, u unit) (extent, bool) {
	for ; offset <= len(s.text); offset = s.line.end + 1 {
		pieces := s.piecesAround(offset, u)
		if i := firstEndingAfter(pieces, offset); i < len(pieces) {
			return pieces[i], true
		}
	}
	return extent{}, false
}

// previous finds the last piece that starts before an offset.
func (s *selection) previous(offset int, u unit) (extent, bool) {
	for at := offset; at >= 0; at = s.line.start - 1 {
		pieces := s.piecesAround(at, u)
		if i, _ := slices.BinarySearchFunc(pieces, offset, func(e extent, target int) int { return e.start - target }); i > 0 {
			return pieces[i-1], true
		}
	}
	return extent{}, false
}

// step moves to the next piece or the previous one, taking it into the selection if extend is set.
func (s *selection) step(u unit, forward, extend bool) {
	piece, found := s.next(s.head.end, u)
	switch {
	case forward && !found && !extend:
		piece, found = s.previous(s.head.end, u)
	case !forward && extend && s.head.start > s.anchor.start: // shrinking gives up the last piece
		last, _ := s.previous(s.head.end, u)
		piece, found = s.previous(last.start, u)
	case !forward:
		piece, found = s.previous(s.head.start, u)
	}
	if found {
		s.moveTo(piece, extend)
	}
}

func (s *selection) moveTo(piece extent, extend bool) {
	if s.head = piece; !extend {
		s.anchor = piece
	}
}
