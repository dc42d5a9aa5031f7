package cli

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// awaitResize follows written sizes until they have been applied and the nodes are there, or will not be.
func (a *app) awaitResize(ctx context.Context, acct *account.Account, news *feed, result scaled, timeout time.Duration) error {
	var v verdict
	inTime, err := follow(ctx, acct, result.Group, timeout, func(g glimpse) (bool, error) {
		notices, err := news.next(ctx)
		for _, n := range notices {
			printNotice(a.talk(), n)
		}
		result.Notices = append(result.Notices, notices...)
		v = judge(g.Snapshot, result)
		return v.over, err
	})
	if err != nil {
		return err
	}
	if !inTime {
		v.reason = fmt.Sprintf("Gave up after %s: %s. The parameters stay as written.", phrase.Span(timeout), v.reason)
	}
	result.Applied, result.Reason = &v.applied, v.reason
	a.show(result, func() {
		a.out.Say(map[bool]terminal.Tone{true: terminal.Good, false: terminal.Bad}[v.good], "%s", v.reason)
	})
	if !v.good {
		return errFailed
	}
	return nil
}

// A verdict is how an edit stands. Until it is over, reason says what is awaited.
type verdict struct {
	over, applied, good bool
	reason              string
}

func judge(s plan.Snapshot, edit scaled) verdict {
	notApplied := func(format string, args ...any) verdict {
		return verdict{over: true, reason: "Not applied: " + fmt.Sprintf(format, args...) + "."}
	}
	live, _ := s.Subject()
	pending := verdict{reason: "nodetend has not applied the edit"}
	// The notices tell why, so none may be left unsent.
	if len(s.State.Notified.Pending) > 0 {
		return pending
	}
	for _, w := range edit.Written {
		name := settings.Name(path.Base(w.Parameter))
		source, field, held := s.Settings.Source(name), s.State.Edits.Field(name), &s.State.Edits.Schedule
		if name == settings.Override {
			field = overrideField(s, source)
		}
		switch {
		case source.Version < w.Version: // Parameter Store's reads may lag
			return pending
		case source.Version > w.Version && settings.Clean(source.Value) != w.Value:
			return notApplied("someone else has since written %s to %s", phrase.Quote(source.Value), source.Name)
		case field.Settled.Edit == source.Edit() && field.InForce:
		case field.Settled.Edit == source.Edit():
			return notApplied("nodetend passed over %s %s, and the group is %v", name, w.Value, live.ASG.Sizes)
		case live.MissingASG():
			return notApplied("%s", live.Trouble())
		case s.State.Edits.Sending != nil || s.State.Operation != nil && !s.State.Operation.ReplacesNodes():
			return pending
		case heldBack(s.Settings) != "":
			return notApplied("the edit waits, because %s", heldBack(s.Settings))
		case name != settings.Desired && name != settings.Override && held.Intent(name) != nil && field.Waiting == source.Edit() &&
			held.Intent(name).Period != "":
			return notApplied("%s waits for the end of the entry in force", name)
		case field.Waiting == source.Edit() && field.Conflicted && s.Now.Sub(s.Settings.Edited) > time.Minute:
			return notApplied("the edit waits, because it contradicts the group's other sizes")
		default:
			return pending
		}
	}

	// A raise goes to the group that is taking over.
	replacement, replacing := s.State.ReplacementIn(s.Groups)
	if replacing && s.State.Update().Failure == nil {
		live = replacement
	}
	sizes, serving := live.ASG.Sizes, live.ASG.InService()
	v := verdict{applied: true, reason: fmt.Sprintf("the group is %v, with %s in service", sizes, phrase.Count(serving, "node"))}
	switch {
	case serving >= min(edit.After.Desired, sizes.Desired) &&
		(s.State.Update().KeepsEdits() || len(live.ASG.Members()) <= sizes.Desired && !s.State.Removal.Active()):
		v.over, v.good, v.reason = true, true, "Done: "+v.reason+"."
	case slices.ContainsFunc(edit.Notices, func(n notice.Notice) bool { return n.Type == notice.CapacityShort }):
		v.over, v.reason = true, "Applied, but short of nodes: "+v.reason+"."
	}
	return v
}
