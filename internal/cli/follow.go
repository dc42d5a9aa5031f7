package cli

import (
	"context"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
)

const pollEvery = 5 * time.Second

// A reading is one read of a group that is being followed.
type reading struct {
	plan.Snapshot
	view *observe.View
}

// follow reads a group every few seconds until handle is done, and reports whether that was within the timeout.
func follow(ctx context.Context, acct *account.Account, ref group.Ref, timeout time.Duration,
	handle func(reading) (done bool, err error),
) (bool, error) {
	var match group.Match
	return poll(ctx, acct, timeout, func() (time.Duration, error) {
		view := acct.NewView()
		view.Assume(ref, match)
		s, err := acct.Find(ctx, view, ref)
		if err != nil {
			return 0, err
		}
		match = view.Match(ref)
		if done, err := handle(reading{s, view}); done || err != nil {
			return 0, err
		}
		return pollEvery, nil
	})
}

// poll repeats a step until it asks for no pause, and reports whether that was within the timeout.
// It outlasts a short loss of the network, since updates take hours.
func poll(ctx context.Context, acct *account.Account, timeout time.Duration, step func() (pause time.Duration, err error)) (bool, error) {
	const mostFailures = 5
	var began time.Time
	for failures := 0; ; {
		pause, err := step()
		if began.IsZero() {
			began = acct.Now()
		}
		switch {
		case err == nil && pause == 0:
			return true, nil
		case err == nil:
			failures = 0
		case !cloud.Transient(err) || failures == mostFailures:
			return false, err
		default:
			failures, pause = failures+1, pollEvery
		}
		if left := timeout - acct.Now().Sub(began); timeout > 0 && left <= 0 {
			return false, nil
		} else if timeout > 0 {
			pause = min(pause, max(left, time.Second))
		}
		if err := acct.Sleep(ctx, pause); err != nil {
			return false, err
		}
	}
}

// A noticeFeed gives each of a group's new notices once.
type noticeFeed struct {
	acct *account.Account
	ref  group.Ref
	seen map[string]bool
	// since, if set, is the time before which no notice is new.
	since time.Time
}

// newFeed starts after the notices that there are.
func newFeed(ctx context.Context, acct *account.Account, ref group.Ref) (*noticeFeed, error) {
	f := &noticeFeed{acct: acct, ref: ref, seen: map[string]bool{}}
	_, err := f.next(ctx)
	return f, err
}

// next returns the notices since the last call, oldest first.
func (f *noticeFeed) next(ctx context.Context) ([]notice.Notice, error) {
	const mostPerPoll = 20
	if f.acct.Store == nil {
		return nil, nil
	}
	notices, err := f.acct.Store.History(ctx, f.ref, mostPerPoll)
	notices = slices.DeleteFunc(notices, func(n notice.Notice) bool { return f.seen[n.ID] || n.Time.Before(f.since) })
	for _, n := range notices {
		f.seen[n.ID] = true
	}
	slices.Reverse(notices)
	return notices, err
}

func stamp(t time.Time) terminal.Cell { return terminal.Quiet.Text(t.UTC().Format(time.TimeOnly)) }

func printNotice(out *terminal.Page, n notice.Notice) {
	out.Table(terminal.Row{stamp(n.Time), noticeTone(n).Text(noticeText(n))})
}
