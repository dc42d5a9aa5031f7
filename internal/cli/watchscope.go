package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
)

// watchScope is watch for a cluster or the fleet. Each group that has work gets a watcher of its own.
func (a *app) watchScope(ctx context.Context, scope group.Ref, timeout time.Duration) error {
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return err
	}
	// This read is to set the clock.
	if _, err := acct.NewView().Settings(ctx, scope); err != nil {
		return err
	}
	began, watchers := acct.Now(), map[group.Ref]*watcher{}
	inTime, unread, err := followScope(ctx, acct, scope, timeout, func(g reading) error {
		w := watchers[g.Ref]
		if w == nil {
			w = a.newWatcher(acct)
			w.among, w.feed = true, &noticeFeed{acct: acct, ref: g.Ref, seen: map[string]bool{}, since: began}
			watchers[g.Ref] = w
		}
		err := w.see(ctx, g)
		// This is how an update ended of which no notice tells.
		if w.end.Reason != "" && !a.json {
			w.line(g.Now, g.Ref, terminal.Normal.Text(w.end.Reason))
			w.end.Reason, w.update = "", ""
		}
		return err
	})
	if err != nil {
		return err
	}

	all := a.newWatcher(acct)
	where := scope.Cluster
	if scope == group.Fleet {
		where = "the fleet"
	}
	all.end.Reason = "Nothing is under way in " + where + "."
	for ref, w := range watchers {
		if !w.end.OK {
			all.end.Failed = append(all.end.Failed, ref)
		}
	}
	slices.SortFunc(all.end.Failed, group.Ref.Compare)
	if len(all.end.Failed) > 0 {
		all.end.OK = false
		all.end.Reason += fmt.Sprintf(" Work failed in %s; nodetend status says what to do.", names(all.end.Failed))
	}
	return cmp.Or(unread, all.finish(inTime, timeout))
}
