package label

import (
	"fmt"
	"sync"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/tui/screen"
)

// saver makes the desk's calls one at a time and in order, while the screen goes on taking keys.
type saver struct {
	calls []*call // the first is under way, or has failed
	// failure stops the calls until the rater retries or gives up.
	failure error
	saved   bool  // everything entered so far is on disk, and there is some
	dropped error // why the last thing entered was not saved
}

type call struct {
	do     func() (blind.Turn, error)
	result func() (blind.Turn, error) // do, once
	serial int                        // of the card that it is about
	saves  bool
}

type done struct{}

func (q *saver) busy() bool { return len(q.calls) > 0 }

func (q *saver) unsaved() (count int) {
	for _, c := range q.calls {
		if c.saves {
			count++
		}
	}
	return count
}

func (q *saver) add(c *call) tea.Cmd {
	c.result = sync.OnceValues(c.do)
	if q.calls = append(q.calls, c); len(q.calls) > 1 {
		return nil
	}
	return q.start()
}

func (q *saver) start() tea.Cmd {
	if !q.busy() {
		return nil
	}
	result := q.calls[0].result
	return func() tea.Msg {
		_, _ = result()
		return done{}
	}
}

func (q *saver) retry() tea.Cmd {
	q.failure, q.calls[0].result = nil, sync.OnceValues(q.calls[0].do)
	return q.start()
}

// finish takes the result of the first call. Later ones that are about another card than its turn's
// go, since the desk would apply them to the wrong item.
func (q *saver) finish() (blind.Turn, error) {
	first := q.calls[0]
	turn, err := first.result()
	if q.failure = err; err != nil {
		return turn, err
	}
	if q.calls = q.calls[1:]; first.saves {
		q.saved = true
	}
	if q.busy() && q.calls[0].serial != turn.Serial {
		if q.unsaved() > 0 {
			q.saved, q.dropped = false, errCardGone
		}
		q.calls = nil
	}
	return turn, nil
}

// drain finishes every call, giving one that has failed a last try.
func (q *saver) drain() error {
	if q.failure != nil && q.unsaved() > 0 {
		q.retry()
	}
	for q.failure == nil && q.busy() {
		_, _ = q.finish()
	}
	if count := q.unsaved(); count > 0 {
		return fmt.Errorf("your last %d change(s) could not be saved: %w", count, q.failure)
	}
	return nil
}

// save sends the desk something that the rater has entered.
func (s *Screen) save(do func() (blind.Turn, error)) tea.Cmd {
	s.saver.saved, s.saver.dropped = false, nil
	return s.saver.add(&call{do: do, serial: s.turn.Serial, saves: true})
}

// ask gets another turn from the desk.
func (s *Screen) ask(do func() (blind.Turn, error)) tea.Cmd {
	return s.saver.add(&call{do: do, serial: s.turn.Serial})
}

func (s *Screen) settle() tea.Cmd {
	turn, err := s.saver.finish()
	switch {
	case err != nil && !s.started:
		s.saver.calls = nil
		return screen.Fail(err)
	case err != nil:
		return nil
	}
	return tea.Batch(s.take(turn), s.saver.start())
}

// giveUp forgets what could not be saved, and shows the card as it is stored.
func (s *Screen) giveUp() {
	if s.saver = (saver{}); s.turn.Stage == blind.Working {
		s.load()
	}
}
