package store

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/table"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
)

const historyKept = 90 * 24 * time.Hour

// EvidenceKept is a year and a bit, for what an auditor asks for.
const EvidenceKept = 400 * 24 * time.Hour

const changesPartition = "changes"

func historyPartition(ref group.Ref) string { return "history/" + ref.String() }
func editsPartition(ref group.Ref) string   { return "edits/" + ref.String() }

// timeKey has a fixed width, so that keys sort by time.
func timeKey(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000000Z") }

// NoticeKey sorts notices by time.
func NoticeKey(n notice.Notice) string { return timeKey(n.Time) + "/" + n.ID }

func (s *Store) putNotice(ctx context.Context, pk string, n notice.Notice, kept time.Duration) error {
	_, err := s.db.Put(ctx, table.DataItem(pk, NoticeKey(n), n).Expiring(n.Time.Add(kept)), table.Condition{})
	return err
}

// AddHistory enters a notice in its group's history. A repeat overwrites the same entry.
func (s *Store) AddHistory(ctx context.Context, n notice.Notice) error {
	if n.Type == notice.SettingChanged {
		return s.putNotice(ctx, editsPartition(n.Group), n, EvidenceKept)
	}
	if err := s.putNotice(ctx, historyPartition(n.Group), n, historyKept); err != nil || !n.EndsChange() {
		return err
	}
	return s.putNotice(ctx, changesPartition, n, EvidenceKept)
}

// Filter picks notices. Limit is the most that are wanted. Since and Types need not be given.
type Filter struct {
	Limit int
	Since time.Time
	Types []notice.Type
}

// Admits reports whether notices of a type are wanted.
func (f Filter) Admits(kind notice.Type) bool {
	return len(f.Types) == 0 || slices.Contains(f.Types, kind)
}

// History reads up to limit of a group's latest notices, newest first.
func (s *Store) History(ctx context.Context, ref group.Ref, limit int) ([]notice.Notice, error) {
	return s.Search(ctx, ref, Filter{Limit: limit})
}

// Search is History with a filter.
func (s *Store) Search(ctx context.Context, ref group.Ref, f Filter) ([]notice.Notice, error) {
	return s.notices(ctx, historyPartition(ref), f)
}

// Edits reads the latest changes of a group's or a scope's own settings, newest first.
func (s *Store) Edits(ctx context.Context, ref group.Ref, f Filter) ([]notice.Notice, error) {
	return s.notices(ctx, editsPartition(ref), f)
}

// Changes reads the notices that have ended a change of any group's nodes since a time, newest first.
func (s *Store) Changes(ctx context.Context, since time.Time) ([]notice.Notice, error) {
	return s.notices(ctx, changesPartition, Filter{Limit: math.MaxInt, Since: since})
}

func (s *Store) notices(ctx context.Context, pk string, f Filter) (notices []notice.Notice, err error) {
	const mostPerPage = 1000
	read := table.Span{Partition: pk, NewestFirst: mostPerPage}
	if f.Limit <= 0 {
		return nil, nil
	} else if f.Limit < mostPerPage && len(f.Types) == 0 {
		read.NewestFirst = int32(f.Limit)
	}
	if !f.Since.IsZero() {
		read.From = timeKey(f.Since)
	}
	err = s.db.Query(ctx, read, func(i table.Item) error {
		var n notice.Notice
		if err := i.Decode(&n); err != nil || !f.Admits(n.Type) {
			return err
		}
		notices = append(notices, n)
		if len(notices) == f.Limit {
			return table.ErrEnough
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", pk, err)
	}
	return notices, nil
}
