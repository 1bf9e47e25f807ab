package study

import (
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// localNames holds, for each account on this computer, the names that it has labeled under, latest first.
var localNames = store.Table[[]string]{Name: "local-names"}

func account() string { return strconv.Itoa(os.Getuid()) + "/" + os.Getenv("USERNAME") }

// Remembered lists the names that this account has labeled under, latest first.
func (s *Study) Remembered() (names []string, err error) {
	err = s.Store.View(func(tx *store.Tx) (err error) {
		names, _, err = localNames.Get(tx, account())
		return err
	})
	return names, err
}

// Remember makes a name the first that Remembered lists. What this account was shown under no name becomes theirs.
func (s *Study) Remember(name string) error {
	return s.Store.Update(func(tx *store.Tx) error {
		if err := claimUnnamed(tx, name); err != nil {
			return err
		}
		names, _, err := localNames.Get(tx, account())
		if err != nil || len(names) > 0 && names[0] == name {
			return err
		}
		names = slices.DeleteFunc(names, func(old string) bool { return record.RaterKey(old) == record.RaterKey(name) })
		return localNames.Put(tx, account(), append([]string{name}, names...))
	})
}

// Local acts for the rater named by --as, or else the one who last labeled from this account, if anyone has.
func (s *Study) Local(as string) (*Actor, error) {
	if as != "" {
		return s.As(as), CheckName(as)
	}
	names, err := s.Remembered()
	if len(names) > 0 {
		as = names[0]
	}
	return s.As(as), err
}

// unnamed holds, for each account, the topic of each item that it was shown before it gave a name.
var unnamed = store.Table[map[record.ItemNo]string]{Name: "unnamed-exposures"}

func (s *Study) exposeUnnamed(topic string, items []record.ItemNo) error {
	if !s.Watched || len(items) == 0 {
		return nil
	}
	err := s.Store.Update(func(tx *store.Tx) error {
		shown := make(map[record.ItemNo]string, len(items))
		for _, item := range items {
			shown[item] = topic
		}
		before, _, err := unnamed.Get(tx, account())
		if maps.Copy(shown, before); err != nil || len(shown) == len(before) {
			return err
		}
		return unnamed.Put(tx, account(), shown)
	})
	if store.IsReadOnly(err) { // nor can they label it
		return nil
	}
	return err
}

func claimUnnamed(tx *store.Tx, rater string) error {
	shown, found, err := unnamed.Get(tx, account())
	if err != nil || !found {
		return err
	}
	for _, item := range slices.Sorted(maps.Keys(shown)) {
		if err := Expose(tx, rater, shown[item], item); err != nil {
			return err
		}
	}
	return unnamed.Delete(tx, account())
}
