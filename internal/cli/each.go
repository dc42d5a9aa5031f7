package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// eachGroup calls handle for the groups that a target means, as they would be with the trial values.
// Among several, one that can't be read is skipped and hides no other: the first such
// failure comes back as unread, to be returned once the rest has been shown. For one group, skip may be nil.
func eachGroup(ctx context.Context, acct *account.Account, target group.Ref, trial []settings.Parameter,
	handle func(*observe.View, plan.Snapshot) error, skip func(ref group.Ref, why string),
) (unread, err error) {
	view := acct.NewView()
	if err := account.Prefetch(ctx, view, target); err != nil {
		return nil, err
	}
	if err := acct.Suppose(ctx, view, target, trial); err != nil {
		return nil, err
	}
	if !target.IsScope() {
		s, err := acct.Find(ctx, view, target)
		if err != nil {
			return nil, err
		}
		return nil, handle(view, s)
	}
	refs, err := acct.Groups(ctx, view, target)
	if err != nil {
		return nil, err
	}
	for _, ref := range refs {
		s, err := acct.Snapshot(ctx, view, ref)
		if err == nil {
			err = handle(view, s)
		}
		switch {
		case err == nil:
		case account.Denied(err):
			return nil, err
		default:
			err = account.Explain(err)
			skip(ref, phrase.Sentence(err.Error()))
			unread = cmp.Or(unread, fmt.Errorf("%v: %w", ref, err))
		}
	}
	return unread, nil
}
