package study

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/store"
)

// roster is everyone who has a part in the round or an invitation. It outlives its transaction.
type roster struct {
	record.Survey
	settings *settings.Settings
	members  map[string]*member // by RaterKey
	names    []string           // by Name
}

type member struct {
	record.Member
	class *class // nil unless they are expected
}

// class is the expected raters who are in the same groups, and so get the same items.
type class struct {
	matches func(record.ItemNo) bool
	size    int
	items   int
}

func (r *roster) member(name string) *member {
	key := record.RaterKey(name)
	if r.members[key] == nil {
		r.members[key] = &member{Name: name}
	}
	return r.members[key]
}

func readRoster(b *board, t *tally, now time.Time) (*roster, error) {
	r := &roster{settings: &b.settings, members: map[string]*member{}, names: b.index.Spellings()}
	r.Items, r.Round, r.Open = len(t.items)-1, b.round.Number, b.round.Open()
	r.Extendable, r.Revised = b.round.Extendable() && b.round.Size < r.Items, b.version > b.round.Version
	invitations, invitationsErr := Invitations.All(b.tx)
	leases, leasesErr := Leases.All(b.tx)
	running, err := servers.All(b.tx)
	if err = errors.Join(err, invitationsErr, leasesErr); err != nil {
		return nil, err
	}
	for _, in := range invitations {
		m := r.member(in.Name)
		m.Lead, m.Invited, m.Revoked, m.Expected = in.Lead, !in.Revoked, in.Revoked, !in.Lead
	}
	for _, name := range b.round.Raters {
		r.member(name).Expected = true
	}
	for _, lease := range leases {
		if online := lease.Online.After(now); lease.Round == r.Round && (online || lease.Until.After(now)) {
			m := r.member(lease.Rater)
			m.Expected, m.Connected = true, m.Connected || online
		}
	}
	for _, server := range running {
		if server.Until.After(now) {
			r.Serving = server.Address
			for _, name := range server.Connected {
				r.member(name).Connected = true
			}
		}
	}
	for name, latest := range t.latest {
		m := r.member(r.names[name-1])
		m.Expected = true
		if m.Last, m.Seconds, err = ownPace(b.tx, latest); err != nil {
			return nil, err
		}
	}
	for key := range b.out.raters {
		r.member(cmp.Or(b.spelling(key), key)).Excluded = true
	}
	for _, m := range r.members {
		m.Expected = m.Expected && !m.Revoked && !m.Excluded && b.round.Includes(m.Name)
	}
	r.PerHour, err = teamPace(b.tx, t.finishes, now)
	return r, err
}

func (b *board) spelling(rater string) string {
	if name := b.index.Name(rater); name != 0 {
		return b.index.Spelling(name)
	}
	return ""
}

// ownPace goes by the median gap between a rater's last ratings, which a break does not move.
func ownPace(tx *store.Tx, latest []record.Seq) (last time.Time, seconds float64, err error) {
	var gaps []float64
	for i, seq := range latest {
		e, err := tx.Event(seq)
		if err != nil {
			return last, 0, err
		}
		if gap := e.Time.Sub(last); i > 0 && gap > 0 && gap < leaseTime {
			gaps = append(gaps, gap.Seconds())
		}
		last = e.Time
	}
	if slices.Sort(gaps); len(gaps) >= 2 {
		seconds = gaps[len(gaps)/2]
	}
	return last, seconds, nil
}

// The team's pace goes by its last ratings in a window, if there are enough of them.
const (
	paceWindow             = 15 * time.Minute
	fewestPaced, mostPaced = 5, 1000
)

func teamPace(tx *store.Tx, finishes []record.Seq, now time.Time) (perHour float64, err error) {
	count, since := 0, now
	for _, seq := range slices.Backward(finishes[max(0, len(finishes)-mostPaced):]) {
		e, err := tx.Event(seq)
		if err != nil {
			return 0, err
		}
		if e.Source == record.FromPack { // done at another time
			continue
		}
		if now.Sub(e.Time) > paceWindow {
			break
		}
		count, since = count+1, e.Time
	}
	if count < fewestPaced || !since.Before(now) {
		return 0, nil
	}
	return float64(count-1) / now.Sub(since).Hours(), nil
}

// classes sorts the expected raters by their groups.
func (r *roster) classes(heads []record.Head) []*class {
	byGroups := map[string]*class{}
	for _, m := range r.members {
		for _, g := range r.settings.GroupsOf(m.Name) {
			m.Groups = append(m.Groups, g.Name)
		}
		if key := strings.Join(m.Groups, "\n"); m.Expected {
			if byGroups[key] == nil {
				byGroups[key] = &class{matches: matcher(r.settings, m.Name, heads)}
			}
			m.class = byGroups[key]
			m.class.size++
		}
	}
	return slices.Collect(maps.Values(byGroups))
}

// survey adds the tally up. It runs outside any transaction, since it visits every item.
func (r *roster) survey(t *tally, heads []record.Head) record.Survey {
	classes, everyone := r.classes(heads), r.settings.RatersPerItem == settings.All
	byName := make([]*member, len(r.names)+1)
	for no, item := range t.items {
		if item.needed == 0 {
			continue
		}
		finished, available := 0, 0
		for _, c := range classes {
			if c.matches(record.ItemNo(no)) {
				available, c.items = available+c.size, c.items+1
			}
		}
		for _, met := range item.met {
			if met.standing == fresh {
				continue
			}
			if byName[met.rater] == nil {
				byName[met.rater] = r.member(r.names[met.rater-1])
			}
			m := byName[met.rater]
			if m.class != nil && m.class.matches(record.ItemNo(no)) {
				available, m.Left = available-1, m.Left-1
			}
			switch met.standing {
			case skipped:
				m.Skipped++
			case labeled:
				if m.Labeled++; !m.Excluded {
					finished++
				}
			}
		}
		wanted := max(0, int(item.needed)-finished)
		if r.RoundItems++; wanted > available {
			r.Short, r.Stranded = r.Short+1, r.Stranded+wanted-available
		}
		if everyone {
			wanted = max(wanted, available)
		}
		r.Done, r.Left = r.Done+finished, r.Left+wanted
	}
	r.Raters = []record.Member{}
	for _, key := range slices.Sorted(maps.Keys(r.members)) {
		m := r.members[key]
		if m.class != nil && everyone && r.Open {
			m.Left += m.class.items
		} else {
			m.Left = 0
		}
		r.Raters = append(r.Raters, m.Member)
	}
	return r.Survey
}
