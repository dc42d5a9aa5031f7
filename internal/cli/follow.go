package cli

import (
	"context"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/page"
	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/rules"
)

const pollEvery = 5 * time.Second

// A glimpse is one look at a group that is being followed.
type glimpse struct {
	rules.Snapshot
	look *observe.Look
}

// follow looks at a group every few seconds until visit is done, and reports whether that
// was within the timeout. It outlasts a short loss of the network, since updates take hours.
func follow(ctx context.Context, acct *account.Account, ref group.Ref, timeout time.Duration, visit func(glimpse) (done bool, err error)) (bool, error) {
	const mostFailures = 5
	var began time.Time
	var match group.Match
	for failures := 0; ; {
		look, done := acct.Look(), false
		look.Assume(ref, match)
		s, err := acct.Find(ctx, look, ref)
		if err == nil {
			match = look.Match(ref)
			done, err = visit(glimpse{s, look})
		}
		if began.IsZero() {
			began = acct.Now()
		}
		switch {
		case err == nil && done:
			return true, nil
		case err == nil:
			failures = 0
		case !cloud.Transient(err) || failures == mostFailures:
			return false, err
		default:
			failures++
		}
		if timeout > 0 && acct.Now().Sub(began) >= timeout {
			return false, nil
		}
		if err := acct.Sleep(ctx, pollEvery); err != nil {
			return false, err
		}
	}
}

// A feed gives each of a group's new notices once.
type feed struct {
	acct *account.Account
	ref  group.Ref
	seen map[string]bool
}

// newFeed starts after the notices that there are.
func newFeed(ctx context.Context, acct *account.Account, ref group.Ref) (*feed, error) {
	f := &feed{acct, ref, map[string]bool{}}
	_, err := f.next(ctx)
	return f, err
}

// next returns the notices since the last call, oldest first.
func (f *feed) next(ctx context.Context) ([]notice.Notice, error) {
	const mostPerPoll = 20
	if f.acct.Store == nil {
		return nil, nil
	}
	notices, err := f.acct.Store.History(ctx, f.ref, mostPerPoll)
	notices = slices.DeleteFunc(notices, func(n notice.Notice) bool { return f.seen[n.ID] })
	for _, n := range notices {
		f.seen[n.ID] = true
	}
	slices.Reverse(notices)
	return notices, err
}

func stamp(t time.Time) page.Cell { return page.Quiet.Text(t.UTC().Format(time.TimeOnly)) }

func printNotice(out *page.Page, n notice.Notice) {
	out.Table(page.Row{stamp(n.Time), noticeTone(n).Text(noticeText(n))})
}
