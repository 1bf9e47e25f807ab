package label

import (
	"time"
	"unicode/utf8"

	"github.com/jury/jury/internal/blind"
)

// restTime is how long away from the keys counts as a break.
const restTime = 5 * time.Minute

// care follows a rater's pace, to tell them when to slow down and when to rest.
type care struct {
	needed, spent time.Duration // on this card; needed is 0 unless it came blank
	rushed        bool          // the last card was answered faster than it can be read

	worked  time.Duration // since the last break
	lastKey time.Time
}

func (c *care) begin(t blind.Turn) {
	c.needed, c.spent = 0, 0
	if t.Open() == 0 && t.Behind == 0 {
		characters := 0
		for _, response := range t.Card.Responses {
			characters += utf8.RuneCountInString(response)
		}
		c.needed = blind.ReadingTime(characters)
	}
}

func (c *care) answered(spent time.Duration, finished bool) {
	c.spent, c.worked = c.spent+spent, c.worked+spent
	c.rushed = finished && c.spent < c.needed
}

func (c *care) pressed(now time.Time) {
	if now.Sub(c.lastKey) >= restTime {
		c.worked = 0
	}
	c.lastKey = now
}
