package cli

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/review"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// awaitResize follows written sizes until they have been applied and the nodes are there, or will not be.
func (a *app) awaitResize(ctx context.Context, acct *account.Account, feed *noticeFeed, result scaled, timeout time.Duration) error {
	var v verdict
	inTime, err := follow(ctx, acct, result.Group, timeout, func(g reading) (bool, error) {
		notices, err := feed.next(ctx)
		for _, n := range notices {
			printNotice(a.talk(), n)
		}
		result.Notices = append(result.Notices, notices...)
		if err != nil {
			return false, err
		}
		v, err = judgeEdit(ctx, g, result)
		return v.over, err
	})
	if err != nil {
		return err
	}
	if !inTime {
		v.reason = fmt.Sprintf("Gave up after %s: %s. The parameters stay as written.", phrase.Span(timeout), v.reason)
	}
	result.Applied, result.Reason, result.Code = &v.applied, v.reason, v.code
	if !v.good {
		a.show(result, func() { a.out.Say(terminal.Bad, "%s", v.reason) })
		return errFailed
	}
	a.show(result, func() { a.out.Say(terminal.Good, "%s", v.reason) })
	return nil
}

// A verdict is how an edit stands. Until it is over, reason says what is awaited.
type verdict struct {
	over, applied, good bool
	reason              string
	// code is that of the condition that ended the wait, if one did.
	code condition.Code
}

var notYetApplied = verdict{reason: "nodetend has not applied the edit"}

func notApplied(code condition.Code, why string) verdict {
	return verdict{over: true, code: code, reason: "Not applied: " + why}
}

func judgeEdit(ctx context.Context, g reading, edit scaled) (verdict, error) {
	// The notices tell why, so none may be left unsent.
	if len(g.State.Notified.Pending) > 0 {
		return notYetApplied, nil
	}
	for _, w := range edit.Written {
		name := settings.Name(path.Base(w.Parameter))
		source, record := g.Settings.Source(name), g.State.Ledger.Field(name)
		if name == settings.Override {
			record = overrideField(g.Snapshot, source)
		}
		own := settings.SizeIn(&g.State.Ledger.Written.Own, name)
		overridden := name != settings.Desired && own != nil && *own != nil
		switch {
		case source.Version < w.Version: // Parameter Store's reads may lag.
			return notYetApplied, nil
		case source.Version > w.Version && settings.Clean(source.Value) != w.Value:
			return notApplied("", fmt.Sprintf("someone else has since written %s to %s.", phrase.Quote(source.Value), source.Name)), nil
		case record.Settled.Edit != source.Edit():
			return judgeWaiting(ctx, g, name, record.Waiting == source.Edit())
		case !record.InForce && overridden:
			return judgeWaiting(ctx, g, name, true)
		case !record.InForce:
			return passedOver(g.Snapshot, w, edit.Notices), nil
		}
	}
	return judgeNodes(g.Snapshot, edit), nil
}

// judgeWaiting finds the condition that keeps the edit of a size waiting for a person. seen is set once the stack has it.
func judgeWaiting(ctx context.Context, g reading, size settings.Name, seen bool) (verdict, error) {
	live, _ := g.Subject()
	if live.MissingASG() {
		why := review.Unhealthy(live).For(g.Ref)
		return notApplied(why.Code, why.Message()), nil
	}
	scalingIn := g.State.Operation != nil && !g.State.Operation.ReplacesNodes()
	if scalingIn || g.State.Ledger.Sending != nil {
		return notYetApplied, nil
	}
	decided, err := account.Decide(ctx, g.view, g.Snapshot, nil)
	if err != nil {
		return notYetApplied, err
	}
	for _, why := range decided.Conditions {
		if endsWait(why, g.Snapshot, size, seen) {
			return notApplied(why.Code, why.Message()), nil
		}
	}
	return notYetApplied, nil
}

func endsWait(why *condition.Condition, s plan.Snapshot, size settings.Name, seen bool) bool {
	switch {
	case why.Is(condition.EditDeferred):
		return heldBack(s.Settings) != "" // Otherwise it waits only for work that ends by itself.
	case why.Is(condition.EditOverridden):
		return seen && why.Args["size"] == string(size)
	case why.Is(condition.EditConflict):
		return seen && s.Now.Sub(s.Settings.Edited) > time.Minute // The rest of the change may be about to follow.
	}
	return why.Is(condition.EditStopped, condition.DryRunEdit, condition.EditCannotRemove)
}

// dropsEdit are the conditions that settle an edit without applying it.
var dropsEdit = []*condition.Entry{
	condition.EditTooOld, condition.EditLapsed, condition.EditBeforeInstall, condition.EditSuperseded, condition.FirstValueSkipped,
	condition.MaxIsNoCut, condition.DesiredIsNoCut, condition.CutAbandoned, condition.CutPartlyMade, condition.SizesRejected,
}

// passedOver finds why an edit was dropped. That is an event, which only its notice keeps.
func passedOver(s plan.Snapshot, w written, notices []notice.Notice) verdict {
	for _, n := range slices.Backward(notices) {
		if hasCode(n, dropsEdit...) {
			return notApplied(condition.Code(n.Code), n.Message)
		}
	}
	live, _ := s.Subject()
	return notApplied("", fmt.Sprintf("nodetend passed over %s %s, and the group is %v.", path.Base(w.Parameter), w.Value, live.ASG.Sizes))
}

// judgeNodes says whether the nodes have followed an edit that is applied.
func judgeNodes(s plan.Snapshot, edit scaled) verdict {
	live, _ := s.Subject()
	// A raise goes to the group that is taking over.
	replacement, replacing := s.State.ReplacementIn(s.Groups)
	if replacing && s.State.Update().Failure == nil {
		live = replacement
	}
	sizes, serving := live.ASG.Sizes, live.ASG.InService()
	v := verdict{applied: true, reason: fmt.Sprintf("the group is %v, with %s in service", sizes, phrase.Count(serving, "node"))}
	noneToGo := len(live.ASG.Members()) <= sizes.Desired && !s.State.Removal.Active()
	settled := noneToGo || s.State.Update().KeepsEdits()
	short := slices.IndexFunc(edit.Notices, func(n notice.Notice) bool { return n.Type == notice.CapacityShort })
	switch {
	case settled && serving >= min(edit.After.Desired, sizes.Desired):
		v.over, v.good, v.reason = true, true, "Done: "+v.reason+"."
	case short >= 0:
		v.over, v.reason = true, "Applied, but short of nodes: "+v.reason+"."
		v.code = condition.Code(edit.Notices[short].Code)
	}
	return v
}
